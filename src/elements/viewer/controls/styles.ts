import { css } from 'lit';

export const STYLES = css`
  .view[tabindex] {
    cursor: grab;
    user-select: none;
    -webkit-user-select: none;
    -webkit-tap-highlight-color: transparent;
  }
  .dragging .view[tabindex] {
    cursor: grabbing;
  }
  /* Two colours, so that the ring shows on any background. */
  .view:focus-visible::after {
    content: '';
    position: absolute;
    inset: 2px;
    border: 1px solid #fff;
  }
  .view:focus-visible {
    outline: 2px solid var(--focus-ring-color, #005fcc);
    outline-offset: -2px;
  }
  .interaction-prompt,
  .pan-target,
  .finger0,
  .finger1,
  .hint {
    opacity: 0;
    transition: opacity 0.3s;
  }
  .shown,
  .panning .pan-target {
    opacity: 1;
  }
  :is(.interaction-prompt, .pan-target, .finger0, .finger1) > slot {
    pointer-events: none;
  }
  .interaction-prompt {
    display: var(--interaction-prompt-display, flex);
    align-items: center;
    justify-content: center;
  }
  .hand {
    width: 32px;
    padding: 8px;
    border-radius: 50%;
    color: #fff;
    background: #0008;
  }
  .pan-target {
    display: grid;
    place-content: center;
  }
  .dot {
    width: 6px;
    height: 6px;
    border: 1px solid #fff;
    border-radius: 50%;
    box-shadow: 0 0 2px 1px #000c;
  }
  .hint {
    position: absolute;
    inset: 12px 8px auto;
    width: fit-content;
    margin: auto;
    padding: 6px 12px;
    border-radius: 16px;
    font: 13px system-ui;
    text-align: center;
    color: #fff;
    background: #222;
  }
  .hint:not(.shown) {
    visibility: hidden;
    transition:
      opacity 0.3s,
      visibility 0.3s;
  }
  .status {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
`;
