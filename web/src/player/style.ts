// The player brings its own style, so that an exported page needs just the one script.

export const STYLE = `
.player { --player-accent: light-dark(#1a56d6, #7aa7ff); display: flex; flex-direction: column; gap: 4px; height: 100%; min-height: 0; }
.player [hidden] { display: none; }
.player-picture { position: relative; flex: 1; min-height: 0; }
.player canvas { position: absolute; inset: 0; width: 100%; height: 100%; border-radius: 10px; outline-offset: -2px; color: light-dark(#5c6370, #a3aab8); }
.player canvas.is-solid { cursor: grab; touch-action: none; filter: drop-shadow(0 0 1px light-dark(#0000, #fff7)); }
.player canvas.is-solid:active { cursor: grabbing; }
.player-status { position: absolute; left: 4px; bottom: 0; font-size: 13px; color: light-dark(#5c6370, #a3aab8); font-variant-numeric: tabular-nums; pointer-events: none; }
.player-tools { position: absolute; inset: 0 0 0 auto; display: flex; flex-direction: column; justify-content: space-between; align-items: end; pointer-events: none; }
.player button { min-height: 0; padding: 0; border: 0; border-radius: 8px; font: inherit; color: inherit; background: none; cursor: pointer; }
.player button:hover:enabled { background: #8882; }
.player .player-tools button { padding: 6px 10px; font-size: 13px; background: #8882; pointer-events: auto; }
.player .player-tools [aria-pressed="true"], .player .player-tools [aria-pressed="true"]:hover { color: light-dark(#fff, #11151c); background: var(--player-accent); }
.player-controls { display: flex; align-items: center; min-width: 0; margin: 0; padding: 0; border: 0; }
.player-controls:disabled { opacity: 0.4; }
.player-controls button { flex: none; display: grid; place-items: center; width: 38px; height: 38px; }
.player-controls svg { width: 20px; fill: currentColor; }
.player .player-play, .player .player-play:hover:enabled { border-radius: 50%; color: light-dark(#fff, #11151c); background: var(--player-accent); }
.player .player-speed { font-size: 13px; }
.player-controls input { flex: 1; min-width: 0; height: 38px; margin: 0 6px; accent-color: var(--player-accent); }
.player-moves { position: relative; flex: none; height: 3.7em; overflow-y: auto; font: 15px/1.5 ui-monospace, Menlo, Consolas, monospace; }
.player .player-moves button { padding: 2px 6px; border-radius: 6px; }
.player .player-moves [aria-current], .player .player-moves [aria-current]:hover { color: light-dark(#fff, #11151c); background: var(--player-accent); }
`;
