// Generated from optics.py by `python -m inkglass.glass.window.glsl`. Do not edit.

uniform vec3 rig_eye;
uniform vec3 rig_right;
uniform vec3 rig_down;
uniform vec2 rig_half_size;
uniform float rig_pixel;
uniform vec3 rig_sun;
uniform vec3 rig_sun_colour;
uniform vec3 rig_daylight;
uniform vec3 rig_room_light;
uniform vec3 rig_metal;
uniform float rig_gloss;
uniform float rig_surround;
uniform float rig_exposure;
uniform float rig_bloom;

struct Rays {
    float behind_u;
    float behind_v;
    float front_u;
    float front_v;
    float sun_clear;
    float sun_opal;
    float reflectance;
    float glint;
    float lamp;
    float rim;
    float metal;
    float cover;
    float beside;
};

vec2 panel_position(vec2 at) {
    float t0 = rig_eye.z/(-at.x*rig_right.z - at.y*rig_down.z + rig_eye.z);
    float t1 = 1.0 - t0;
    return vec2(
        rig_eye.x*t1 + t0*(at.x*rig_right.x + at.y*rig_down.x),
        rig_eye.y*t1 + t0*(at.x*rig_right.y + at.y*rig_down.y));
}

Rays cast_rays(vec2 at, vec4 surface) {
    float t0 = at.x - rig_eye.x;
    float t1 = at.y - rig_eye.y;
    float t2 = (1.0/((sqrt(((rig_eye.z)*(rig_eye.z)) + ((t0)*(t0)) + ((t1)*(t1))))));
    float t3 = 1.0*t2;
    float t4 = t0*t3;
    float t5 = min(max(0.5 + min(rig_half_size.x - abs(at.x), rig_half_size.y - abs(at.y))/rig_pixel, 0.0), 1.0);
    float t6 = surface.w*t5;
    float t7 = 2.007874*surface.x - 1.007874;
    float t8 = t7*abs(t7);
    float t9 = t6*t8;
    float t10 = t1*t3;
    float t11 = 2.007874*surface.y - 1.007874;
    float t12 = t11*abs(t11);
    float t13 = t12*t6;
    float t14 = ((surface.w)*(surface.w))*((t5)*(t5));
    float t15 = ((t11)*(t11)*(t11)*(t11))*t14 + t14*((t7)*(t7)*(t7)*(t7));
    float t16 = sqrt(max(1.0 - t15, 0.01));
    float t17 = max(1.0*rig_eye.z*t16*t2 - t10*t13 - t4*t9, 0.05);
    float t18 = sqrt(0.43282548*((t17)*(t17)) + 0.56717455);
    float t19 = 1.52*t18;
    float t20 = t17 - t19;
    float t21 = t20*t6;
    float t22 = t21*t8 + t4;
    float t23 = t10 + t12*t21;
    float t24 = sqrt(max(-((t22)*(t22)) - ((t23)*(t23)) + 1.0, 0.0));
    float t25 = 0.5/(t24 + 1.0);
    float t26 = 2.0*t17;
    float t27 = 0.5/(abs(rig_eye.z*t3 - 2.0*t16*t17) + 1.0);
    float t28 = max(-rig_sun.x*t22 - rig_sun.y*t23 + rig_sun.z*t24 + 1.0, 0.0);
    float t29 = (1.0/((26.0*t28 + 1.0)));
    float t30 = 500.0*t28 + 1.0;
    float t31 = (1.0/((t30)));
    float t32 = ((t17 + t19)*(t17 + t19));
    float t33 = 1.52*t17;
    float t34 = ((t18 + t33)*(t18 + t33));
    return Rays(
        t22*t25 + 0.5,
        t23*t25 + 0.5,
        t27*(t26*t9 + t4) + 0.5,
        t27*(t10 + t13*t26) + 0.5,
        0.7*t29 + 1.2*t31 + 7.0/((t30)*(t30)),
        0.8*t29 + 0.35*t31,
        (0.5*((t20)*(t20))*t34 + 0.5*t32*((-t18 + t33)*(-t18 + t33)))/(t32*t34),
        ((max(-3.4045*rig_eye.z*t2 - 2.1*t0*t2 - 3.0*t1*t2 - 6.0*t13*t17 + 6.809*t16*t17 - 4.2*t17*t9 - 4.0, 0.0))*(max(-3.4045*rig_eye.z*t2 - 2.1*t0*t2 - 3.0*t1*t2 - 6.0*t13*t17 + 6.809*t16*t17 - 4.2*t17*t9 - 4.0, 0.0))*(max(-3.4045*rig_eye.z*t2 - 2.1*t0*t2 - 3.0*t1*t2 - 6.0*t13*t17 + 6.809*t16*t17 - 4.2*t17*t9 - 4.0, 0.0))*(max(-3.4045*rig_eye.z*t2 - 2.1*t0*t2 - 3.0*t1*t2 - 6.0*t13*t17 + 6.809*t16*t17 - 4.2*t17*t9 - 4.0, 0.0))),
        max(-0.6*t13 + 0.6809*t16 - 0.42*t9, 0.0),
        ((t15)*(t15)),
        surface.z,
        t6,
        t5 - t6);
}

vec3 shade(Rays rays, vec4 colour, vec3 behind, vec3 front) {
    float t0 = ((behind.x)*(behind.x));
    float t1 = 4.0*rays.beside*rig_surround;
    float t2 = rays.lamp + 0.3;
    float t3 = rig_room_light.x*t2;
    float t4 = ((colour.x)*(colour.x));
    float t5 = 5.0*rays.rim*rig_gloss;
    float t6 = 32.0*rays.glint;
    float t7 = 4.0*((front.x)*(front.x)) + rig_room_light.x*t6;
    float t8 = 1.0*colour.w*rig_gloss;
    float t9 = 1.0 - rays.metal;
    float t10 = 1.5*colour.w;
    float t11 = 1.0 - rays.reflectance;
    float t12 = 1.02*colour.w*rays.lamp;
    float t13 = 4.0 - 4.0*colour.w;
    float t14 = colour.w*rays.sun_opal + rays.sun_clear*(1.0 - colour.w);
    float t15 = ((behind.y)*(behind.y));
    float t16 = rig_room_light.y*t2;
    float t17 = ((colour.y)*(colour.y));
    float t18 = 4.0*((front.y)*(front.y)) + rig_room_light.y*t6;
    float t19 = ((behind.z)*(behind.z));
    float t20 = rig_room_light.z*t2;
    float t21 = ((colour.z)*(colour.z));
    float t22 = 4.0*((front.z)*(front.z)) + rig_room_light.z*t6;
    return vec3(
        rays.cover*(rays.metal*rig_metal.x*(rig_daylight.x*t4*t5 + t3 + t7*t8) + t9*(rays.reflectance*t7 + 1.0*t4*(t10*t3 + t11*(rig_daylight.x*t12 + rig_sun_colour.x*t14 + t0*t13)))) + t0*t1,
        rays.cover*(rays.metal*rig_metal.y*(rig_daylight.y*t17*t5 + t16 + t18*t8) + t9*(rays.reflectance*t18 + 1.0*t17*(t10*t16 + t11*(rig_daylight.y*t12 + rig_sun_colour.y*t14 + t13*t15)))) + t1*t15,
        rays.cover*(rays.metal*rig_metal.z*(rig_daylight.z*t21*t5 + t20 + t22*t8) + t9*(rays.reflectance*t22 + 1.0*t21*(t10*t20 + t11*(rig_daylight.z*t12 + rig_sun_colour.z*t14 + t13*t19)))) + t1*t19);
}

vec3 tone(vec3 light, vec3 glow) {
    float t0 = 4.0*rig_bloom;
    float t1 = ((glow.x)*(glow.x))*t0 + light.x*rig_exposure;
    float t2 = ((glow.y)*(glow.y))*t0 + light.y*rig_exposure;
    float t3 = ((glow.z)*(glow.z))*t0 + light.z*rig_exposure;
    float t4 = 0.04*max(t1 + t2 + t3 - 2.2, 0.0);
    float t5 = t1 + t4;
    float t6 = min(t5, 0.6);
    float t7 = min(max(t5 - 0.6, 0.0), 1.4);
    float t8 = t7/(1.7857143*t7 + 1.0);
    float t9 = sqrt(t6 + t8);
    float t10 = 12.92*t6 + 12.92*t8;
    float t11 = t2 + t4;
    float t12 = min(t11, 0.6);
    float t13 = min(max(t11 - 0.6, 0.0), 1.4);
    float t14 = t13/(1.7857143*t13 + 1.0);
    float t15 = sqrt(t12 + t14);
    float t16 = 12.92*t12 + 12.92*t14;
    float t17 = t3 + t4;
    float t18 = min(t17, 0.6);
    float t19 = min(max(t17 - 0.6, 0.0), 1.4);
    float t20 = t19/(1.7857143*t19 + 1.0);
    float t21 = sqrt(t18 + t20);
    float t22 = 12.92*t18 + 12.92*t20;
    return vec3(
        max(min(t9*(t9*(0.1755*t9 - 0.4662) + 1.3199) - 0.0292, t10), min(t10, 0.04)),
        max(min(t15*(t15*(0.1755*t15 - 0.4662) + 1.3199) - 0.0292, t16), min(t16, 0.04)),
        max(min(t21*(t21*(0.1755*t21 - 0.4662) + 1.3199) - 0.0292, t22), min(t22, 0.04)));
}
