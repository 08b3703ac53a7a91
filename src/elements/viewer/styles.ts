import { css } from 'lit';

export const STYLES = css`
  :host {
    display: block;
    position: relative;
    contain: strict;
    width: 300px;
    height: 150px;
  }
  :host([hidden]),
  .container [hidden],
  [data-uncovered] .poster {
    display: none;
  }
  .container {
    position: relative;
    flex: none;
    overflow: clip;
  }
  .container,
  .layer,
  img {
    width: 100%;
    height: 100%;
  }
  .layer {
    position: absolute;
    inset: 0;
    pointer-events: none;
  }
  .layer > slot,
  [data-uncovered] .view {
    pointer-events: auto;
  }
  .container:not([data-uncovered]) :is(canvas, .hotspots) {
    visibility: hidden;
  }
  /* Keeps the hotspots' z-indices from lifting them over the other slots. */
  .hotspots {
    isolation: isolate;
  }
  img {
    display: block;
    object-fit: contain;
  }
  .bar {
    height: var(--progress-bar-height, 5px);
    background: var(--progress-bar-color, #0006);
    pointer-events: none;
    transform: scaleX(0);
    transform-origin: left;
    transition: transform 0.09s;
  }
  .alt {
    display: grid;
    place-content: center;
    height: 100%;
    padding: 0 8px;
    text-align: center;
    overflow-wrap: anywhere;
  }
  .message {
    position: absolute;
    inset: auto 0 0;
    max-height: 100%;
    box-sizing: border-box;
    padding: 8px;
    overflow-wrap: anywhere;
    white-space: pre-line;
    font: 13px system-ui;
    color: #fff;
    background: #333;
  }
`;
