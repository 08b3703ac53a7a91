/**
 * `loading`: nothing was drawn; await `prepare()`. `waiting`: nothing was drawn; call again.
 * `refining`: more calls will improve the picture. `settled`: they will not.
 */
export type FrameStatus = 'loading' | 'waiting' | 'refining' | 'settled';

export interface RenderStats {
  /** Mesh draws in the last frame, over all its passes. */
  draws: number;
  triangles: number;
  /** What the renderer holds now, including what it shares with others. */
  gpuBytes: number;
  framesDrawn: number;
}
