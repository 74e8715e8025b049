// One direction of the bloom's blur. Texels hold the square root of light.
uniform sampler2D glow_map;
uniform vec2 stride;
uniform float weights[TAPS];
in vec2 place;
out vec4 pixel;

void main() {
    vec3 light = vec3(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        vec3 level = texture(glow_map, place + float(tap - TAPS / 2) * stride).rgb;
        light += weights[tap] * level * level;
    }
    pixel = vec4(sqrt(light), 1.0);
}
