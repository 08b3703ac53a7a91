uniform bool isRim;
uniform bool isHidden;

flat varying vec4 vEnds;
flat varying vec2 vRadii;
flat varying vec4 vInk;

void main() {
  vec2 span = vEnds.zw - vEnds.xy;
  vec2 offset = gl_FragCoord.xy - vEnds.xy;
  float share = clamp(dot(offset, span) / max(dot(span, span), 1e-6), 0.0, 1.0);
  float outside = length(offset - span * share) - mix(vRadii.x, vRadii.y, share) - float(isRim);
  float alpha = clamp(0.5 - outside, 0.0, 1.0) * (isHidden ? vInk.a : 1.0);
  // A dark rim lets a light line show on a light page.
  float need = 0.5 * pow(dot(vInk.rgb, vec3(0.3, 0.6, 0.1)), 2.0) + 0.2 * (vRadii.x - 1.0);
  gl_FragColor = alpha * (isRim ? vec4(0.0, 0.0, 0.0, clamp(need, 0.0, 0.7)) : linearToOutputTexel(vec4(vInk.rgb, 1.0)));
}
