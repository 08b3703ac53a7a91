import type { Vec3, Vec4 } from '../base/vectors.js';
import type { Section } from '../scene/section.js';

export const TONE_MAPPINGS = [
  'neutral',
  'aces',
  'agx',
  'cineon',
  'reinhard',
  'linear',
  'none',
] as const;

export type ToneMapping = (typeof TONE_MAPPINGS)[number];

export const DEBUG_VIEWS = [
  'base-color',
  'normal',
  'roughness',
  'metallic',
  'occlusion',
  'emissive',
  'depth',
  'uv',
  'wireframe',
  'bounds',
  'skeleton',
  'lights',
  'sdf-slice',
  'sdf-surface',
  'sdf-gradient',
  'sdf-steps',
] as const;

export type DebugViewName = (typeof DEBUG_VIEWS)[number];

/** How a renderer draws. Any field may be changed between frames. */
export interface RenderSettings {
  exposure: number;
  toneMapping: ToneMapping;
  /** `fast` leaves out occlusion and bounced light. `best` path traces a picture at rest. */
  quality: 'auto' | 'fast' | 'best';
  /** Of a full-frame camera, for depth of field under `best`. 0 keeps everything sharp. */
  fStop: number;
  /** In metres along the view's axis. 0 focuses on the middle of the content. */
  focusDistance: number;
  bloom: number;
  /** Up to six planes in one list. Each [nx, ny, nz, d] cuts away the side where n·p > d, and caps the cut. */
  section: Section | null;
  /** Linear. */
  outlineColor: Vec3;
  /** @internal Of ribbons and silhouettes, as a share of the picture's height. */
  lineWidth: number;
  /** @internal The linear colour of silhouettes. Give a new array whenever other nodes have them. */
  ink?: Vec4;
  /** The share of the target's width and height that is shaded while the picture changes. */
  movingScale: number;
  /**
   * Shades one pixel in four in each frame, and a still picture's in turn. It suits a phone's dense
   * screen, where it saves most of the memory.
   */
  interleaved: boolean;
  /** Shades opaque surfaces in the forward pass too, to compare the two paths. */
  forceForward: boolean;
}

export function defaultSettings(): RenderSettings {
  return {
    exposure: 1,
    toneMapping: 'neutral',
    quality: 'auto',
    fStop: 0,
    focusDistance: 0,
    bloom: 0,
    section: null,
    outlineColor: [1, 0.32, 0.01],
    lineWidth: 0,
    movingScale: 1,
    interleaved: false,
    forceForward: false,
  };
}
