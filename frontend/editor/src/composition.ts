// Redrawing the text around a syllable that is being composed makes the input method commit or repeat it.

import { EditorView, ViewPlugin } from '@codemirror/view';

let composingIn: EventTarget | null = null;

const INPUT_METHOD_KEY = 229;

/** Safari ends a composition before it sends the key that ended it. */
export const isInputMethodKey = (event: KeyboardEvent) => event.isComposing || event.keyCode === INPUT_METHOD_KEY;

/** Sees composition in every field inside the editor, such as the one for finding. */
export const watchComposition = ViewPlugin.define((view) => {
  view.dom.addEventListener('compositionstart', (event) => (composingIn = event.target), true);
  for (const end of ['compositionend', 'focusout']) view.dom.addEventListener(end, () => (composingIn = null), true);
  return {};
});

function isComposing(view: EditorView): boolean {
  const focused = document.activeElement;
  if (!focused || !view.dom.contains(focused)) return false;
  // The focus may be in a table cell, which has a view of its own.
  const editor = focused.closest<HTMLElement>('.cm-editor');
  return focused === composingIn || Boolean(editor && EditorView.findFromDOM(editor)?.compositionStarted);
}

/** It polls, because one syllable's end event is followed at once by the start of the next. */
export async function afterComposition(view: EditorView, act: () => void): Promise<void> {
  await Promise.resolve();
  while (isComposing(view)) await new Promise((resume) => setTimeout(resume, 40));
  act();
}
