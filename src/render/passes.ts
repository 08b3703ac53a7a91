import { lazy } from '../base/lazy.js';
import { DebugPass } from './debug/debug-pass.js';
import type { Frame, Phase } from './frame.js';
import { isGlassDraw, trianglesIn } from './gpu-scene/draw.js';
import { DeferredLighting } from './lighting/deferred.js';
import { IblPass } from './lighting/ibl-pass.js';
import { Lighting } from './lighting/lighting.js';
import { type PassRow, row } from './pass-row.js';
import { Accumulation } from './post/accumulation.js';
import { Fxaa } from './post/fxaa.js';
import { HistoryPass } from './post/history-pass.js';
import { Clear } from './raster/clear.js';
import { GBuffer } from './raster/gbuffer.js';

export const PICTURE_PHASES: Phase[] = ['moving', 'interim', 'final'];
const SURFACE_PHASES: Phase[] = [...PICTURE_PHASES, 'placing'];
const LIT_PHASES: Phase[] = [...SURFACE_PHASES, 'tracing'];

const defers = ({ shadesScene, fallback }: Frame): boolean => shadesScene && fallback.defersShading;
const hasTransparency = ({ shadesScene, gpuScene }: Frame): boolean =>
  shadesScene && gpuScene.transparent.length > 0;
const hasGlass = ({ gpuScene }: Frame): boolean => gpuScene.transparent.some(isGlassDraw);
const wantsQuality = ({ shadesScene, settings, gpuScene }: Frame): boolean =>
  shadesScene && settings.quality !== 'fast' && gpuScene.draws.length > 0;
const occludes = (frame: Frame): boolean =>
  wantsQuality(frame) && frame.gpuScene.deferred.length > 0;
const wantsTaa = ({ gpu, settings, captured }: Frame): boolean =>
  !captured && (gpu.profile.fastTaa || settings.quality !== 'fast');

const SILHOUETTES = row({
  name: 'silhouettes',
  tier: 'effect',
  when: ({ shadesScene, settings }) => shadesScene && settings.ink !== undefined,
  mayRead: ['culling'],
  drawsTo: ['color', 'depth'],
  load: () => lazy(() => import('./raster/silhouettes.js')),
});

/** A frame, in order. pass-row.ts explains the fields, and resources.ts the inputs and outputs. */
export const PASSES: readonly PassRow[] = [
  row({
    name: 'levels of detail',
    tier: 'refinement',
    when: ({ gpu, gpuScene }) => trianglesIn(gpuScene.deferred) >= gpu.profile.cullingTriangles,
    phases: LIT_PHASES,
    makes: ['culling'],
    load: () => lazy(() => import('./culling/culling.js')),
  }),

  // Light
  row({ name: 'IBL', makes: ['ibl'], pass: IblPass }),
  row({
    name: 'shadow maps',
    tier: 'effect',
    when: ({ shadesScene, gpuScene }) => shadesScene && gpuScene.lights.hasShadows,
    phases: LIT_PHASES,
    mayRead: ['culling'],
    makes: ['shadowMaps'],
    load: () => lazy(() => import('./lighting/shadow-maps.js')),
  }),
  row({
    name: 'punctual lights',
    when: ({ gpuScene: { lights } }) => lights.hasGlobal || lights.hasRanged,
    makes: ['punctualLights'],
    load: () => lazy(() => import('./lighting/punctual.js')),
  }),
  row({
    name: 'light bindings',
    phases: LIT_PHASES,
    reads: ['ibl'],
    mayRead: ['shadowMaps', 'punctualLights'],
    makes: ['lighting'],
    pass: Lighting,
  }),

  // Opaque surfaces
  row({ name: 'clear', when: (frame) => !defers(frame), drawsTo: ['color', 'depth'], pass: Clear }),
  row({
    name: 'G-buffer',
    when: defers,
    phases: SURFACE_PHASES,
    drawsTo: ['depth'],
    mayRead: ['culling'],
    makes: ['gbuffer'],
    pass: GBuffer,
  }),
  row({
    name: 'motion vectors',
    tier: 'refinement',
    when: (frame) => wantsTaa(frame) && frame.gpuScene.animated,
    phases: ['moving'],
    drawsTo: ['gbuffer'],
    mayRead: ['culling'],
    makes: ['motion'],
    replaces: 'G-buffer',
    load: () => lazy(() => import('./raster/motion-vectors.js')),
  }),
  row({
    name: 'section caps',
    tier: 'effect',
    // A debug view's own cut has none.
    when: ({ section, settings }) => section !== null && section === settings.section,
    phases: SURFACE_PHASES,
    drawsTo: ['gbuffer'],
    mayRead: ['culling'],
    load: () => lazy(() => import('./raster/section-caps.js')),
  }),
  row({
    name: 'traced light',
    tier: 'refinement',
    when: wantsQuality,
    phases: LIT_PHASES,
    reads: ['gbuffer', 'lighting', 'ibl'],
    makes: ['tracedLight'],
    load: () => lazy(() => import('./tracing/tracer.js')),
  }),
  row({
    name: 'SSAO',
    tier: 'refinement',
    when: occludes,
    reads: ['gbuffer'],
    mayRead: ['tracedLight'],
    makes: ['ssao'],
    load: () => lazy(() => import('./lighting/ssao.js')),
  }),
  row({
    name: 'deferred lighting',
    reads: ['gbuffer', 'lighting'],
    drawsTo: ['color'],
    pass: DeferredLighting,
  }),
  row({
    name: 'occluded lighting',
    tier: 'refinement',
    when: occludes,
    reads: ['gbuffer', 'lighting', 'ssao'],
    mayRead: ['tracedLight'],
    drawsTo: ['color'],
    replaces: 'deferred lighting',
    load: () => lazy(() => import('./lighting/occluded-lighting.js')),
  }),
  row({
    name: 'skybox',
    tier: 'effect',
    when: ({ shadesScene, scene }) => shadesScene && scene.skybox !== null,
    reads: ['ibl', 'lighting', 'depth'],
    drawsTo: ['color'],
    fillsFrame: true,
    load: () => lazy(() => import('./lighting/skybox.js')),
  }),
  row({
    name: 'forward',
    when: ({ shadesScene, gpuScene }) => shadesScene && gpuScene.forward.length > 0,
    reads: ['lighting'],
    drawsTo: ['color', 'depth'],
    load: () => lazy(() => import('./raster/forward.js')),
  }),
  SILHOUETTES,

  // What is blended over them
  row({
    name: 'ground shadow',
    tier: 'effect',
    when: ({ shadesScene, scene }) => shadesScene && scene.shadowIntensity > 0,
    reads: ['depth'],
    mayRead: ['tracedLight', 'culling'],
    drawsTo: ['color'],
    fillsFrame: true,
    load: () => lazy(() => import('./lighting/ground-shadow.js')),
  }),
  row({
    name: 'fragment pool',
    tier: 'refinement',
    when: (frame) =>
      frame.gpu.profile.computePasses &&
      !frame.captured &&
      hasTransparency(frame) &&
      !hasGlass(frame),
    reads: ['lighting'],
    drawsTo: ['color', 'depth'],
    makes: ['fragmentPool'],
    load: () => lazy(() => import('./raster/fragment-pool.js')),
  }),
  row({
    name: 'transparency',
    when: hasTransparency,
    reads: ['lighting'],
    mayRead: ['fragmentPool', 'tracedLight'],
    drawsTo: ['color', 'depth'],
    load: () => lazy(() => import('./raster/transparent.js')),
  }),
  row({
    name: 'depth peeling',
    tier: 'refinement',
    when: (frame) => wantsQuality(frame) && hasGlass(frame),
    phases: ['final'],
    reads: ['lighting', 'depth'],
    mayRead: ['tracedLight'],
    drawsTo: ['color'],
    replaces: 'transparency',
    load: () => lazy(() => import('./raster/depth-peeling.js')),
  }),
  row({
    name: 'path tracing',
    tier: 'refinement',
    when: ({ settings }) => settings.quality === 'best',
    phases: LIT_PHASES,
    reads: ['tracedLight', 'ibl', 'lighting'],
    drawsTo: ['color', 'depth'],
    makes: ['tracedLight'],
    fillsFrame: true,
    load: () => lazy(() => import('./tracing/photograph/photograph.js')),
  }),
  {
    ...SILHOUETTES,
    name: 'silhouettes over a photograph',
    when: (frame) => frame.settings.quality === 'best' && SILHOUETTES.when!(frame),
    phases: ['final'],
    replaces: 'silhouettes',
  },
  row({
    name: 'ghosts',
    tier: 'effect',
    when: ({ shadesScene, gpuScene }) => shadesScene && gpuScene.hasGhosts,
    mayRead: ['culling'],
    drawsTo: ['color', 'depth'],
    load: () => lazy(() => import('./raster/ghosts.js')),
  }),
  row({
    name: 'bloom',
    tier: 'effect',
    when: ({ shadesScene, settings }) => shadesScene && settings.bloom > 0,
    drawsTo: ['color'],
    fillsFrame: true,
    load: () => lazy(() => import('./post/bloom.js')),
  }),
  row({
    name: 'debug view',
    reads: ['debugView'],
    drawsTo: ['color', 'depth'],
    fillsFrame: true,
    pass: DebugPass,
  }),
  row({
    name: 'outlines',
    tier: 'effect',
    when: ({ gpuScene }) => gpuScene.hasOutlines,
    mayRead: ['culling'],
    drawsTo: ['color'],
    fillsFrame: true,
    load: () => lazy(() => import('./post/outline.js')),
  }),
  row({
    name: "caller's depth",
    when: ({ output }) => output.depthView !== undefined,
    phases: ['moving', 'interim', 'placing', 'tracing', 'final', 'idle'],
    mayRead: ['culling'],
    load: () => lazy(() => import('./raster/caller-depth.js')),
  }),

  // Tone mapping and anti-aliasing, into the output. One of the last three ends each frame.
  row({
    name: 'tone mapping',
    when: ({ settings }) => settings.toneMapping !== 'neutral',
    makes: ['toneMapper'],
    load: () => lazy(() => import('./post/tone-mapper.js')),
  }),
  row({ name: 'history', makes: ['history'], pass: HistoryPass }),
  row({
    name: 'thin parts',
    tier: 'refinement',
    when: wantsTaa,
    phases: ['moving'],
    reads: ['color', 'depth', 'history'],
    mayRead: ['motion', 'toneMapper'],
    makes: ['thinLayer'],
    load: () => lazy(() => import('./post/thin-parts.js')),
  }),
  row({
    name: 'FXAA',
    phases: ['moving'],
    reads: ['color', 'depth'],
    mayRead: ['toneMapper'],
    drawsTo: ['history'],
    pass: Fxaa,
  }),
  row({
    name: 'TAA',
    tier: 'refinement',
    when: wantsTaa,
    phases: ['moving'],
    reads: ['color', 'depth', 'thinLayer'],
    mayRead: ['motion', 'toneMapper'],
    drawsTo: ['history'],
    replaces: 'FXAA',
    load: () => lazy(() => import('./post/taa.js')),
  }),
  row({
    name: 'accumulation',
    // A canvas can show its first frame while this compiles.
    when: ({ framesDrawn, output }) => framesDrawn > 0 || !output.keepsPicture,
    phases: ['interim', 'placing', 'tracing', 'final', 'idle'],
    reads: ['color', 'depth'],
    mayRead: ['toneMapper'],
    drawsTo: ['history'],
    pass: Accumulation,
  }),
];
