"""The shader sources that OpenGL and WebGL share."""

from importlib import resources

from inkglass.glass.window.rig import GLOW_WEIGHTS


def web_file(name: str) -> str:
    return (resources.files(__package__) / "web" / name).read_text(encoding="utf-8")


def shader_sources(version: str) -> dict[str, str]:
    """The `screen` vertex shader, and the `window` and `blur` fragment shaders."""
    header = f"#version {version}\nprecision highp float;\n#define TAPS {len(GLOW_WEIGHTS)}\n"
    return {
        "screen": header + web_file("screen.vert"),
        "window": header + web_file("optics.glsl") + web_file("window.frag"),
        "blur": header + web_file("blur.frag"),
    }
