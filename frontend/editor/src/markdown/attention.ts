import { StateEffect, StateField } from '@codemirror/state';
import { type EditorView, ViewPlugin } from '@codemirror/view';
import { isInputMethodKey } from '../composition.ts';

interface Attention {
  hasFocus: boolean;
  /** While the mouse is down, text that appeared would move what is being selected. */
  isDragging: boolean;
}

const attend = StateEffect.define<Partial<Attention>>();

/** After a tap the browser places the cursor itself. An update before CodeMirror has heard of it would put it back. */
const SETTLE_MILLISECONDS = 40;

function attendSoon(view: EditorView, read: () => Partial<Attention>) {
  setTimeout(() => view.dispatch({ effects: attend.of(read()) }), SETTLE_MILLISECONDS);
}

const isFocused = (view: EditorView) => document.activeElement === view.contentDOM;

/** CodeMirror's own effect for this is dropped when a transaction follows the focus at once. */
const noteFocus = (_event: Event, view: EditorView) => attendSoon(view, () => ({ hasFocus: isFocused(view) }));

const watch = ViewPlugin.define(() => ({ isPressed: false }), {
  eventObservers: {
    focus: noteFocus,
    blur: noteFocus,
    // A key cannot wait for the timer: an address that is still hidden would push the cursor out of itself.
    // CodeMirror has read the browser's cursor by now, unless an input method has the key.
    keydown(event, view) {
      const { hasFocus, isDragging } = view.state.field(attention);
      if ((hasFocus && !isDragging) || !isFocused(view) || isInputMethodKey(event)) return;
      view.dispatch({ effects: attend.of({ hasFocus: true, isDragging: false }) });
    },
    mousedown(event, view) {
      if (event.button !== 0) return;
      this.isPressed = true;
      view.dispatch({ effects: attend.of({ isDragging: true }) });
      const watching = new AbortController();
      const release = () => {
        watching.abort();
        this.isPressed = false;
        attendSoon(view, () => ({ isDragging: this.isPressed }));
      };
      for (const end of ['mouseup', 'dragend', 'contextmenu', 'keydown'])
        document.addEventListener(end, release, { signal: watching.signal, capture: true });
    },
  },
});

export const attention = StateField.define<Attention>({
  create: () => ({ hasFocus: false, isDragging: false }),
  update: (old, { effects }) =>
    effects.reduce((now, effect) => (effect.is(attend) ? { ...now, ...effect.value } : now), old),
  provide: () => watch,
});
