// The texture look-ups between the four steps of optics.glsl, which comes before this file.
// A box is left, top, width and height, centred on the panel, whose longer side is 1.
uniform sampler2D colour_map, surface_map, behind_map, front_map, glow_map;
uniform vec4 picture_box, maps_box;
in vec2 place;
out vec4 pixel;

void main() {
    vec2 in_picture = picture_box.xy + place * picture_box.zw;
    vec2 on_panel = panel_position(in_picture);
    vec2 in_maps = (on_panel - maps_box.xy) / maps_box.zw;
    Rays rays = cast_rays(on_panel, texture(surface_map, in_maps));
    vec3 light = shade(
        rays,
        texture(colour_map, in_maps),
        texture(behind_map, vec2(rays.behind_u, rays.behind_v)).rgb,
        texture(front_map, vec2(rays.front_u, rays.front_v)).rgb);
    pixel = vec4(tone(light, texture(glow_map, 0.5 + 0.5 * in_picture / rig_half_size).rgb), 1.0);
}
