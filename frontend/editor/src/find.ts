// The panel for finding and replacing. CodeMirror compares decomposed text, so NFC and NFD Hangul match each other.

import {
  closeSearchPanel,
  findNext,
  findPrevious,
  getSearchQuery,
  openSearchPanel,
  replaceAll,
  replaceNext,
  search,
  SearchQuery,
  setSearchQuery,
} from '@codemirror/search';
import { type Command, EditorView, keymap, type Panel, runScopeHandlers } from '@codemirror/view';
import { element, iconButton, onPress } from './dom.ts';
import type { Extent } from './splices.ts';
import { isInputMethodKey } from './composition.ts';

const MOST_COUNTED = 999;
const PAUSE_MILLISECONDS = 150;

function matches(view: EditorView): Extent[] {
  const [query, found] = [getSearchQuery(view.state), [] as Extent[]];
  if (!query.valid) return found;
  const cursor = query.getCursor(view.state);
  for (let step = cursor.next(); !step.done && found.length <= MOST_COUNTED; step = cursor.next())
    found.push(step.value);
  return found;
}

class FindPanel implements Panel {
  readonly top = true;
  readonly dom = element('div', 'ed-find');
  private readonly view: EditorView;
  private readonly wanted: HTMLInputElement;
  private readonly replacement: HTMLInputElement;
  private readonly matchCase: HTMLButtonElement;
  private readonly count = element('output', 'faint');
  private timer = 0;

  constructor(view: EditorView) {
    this.view = view;
    const word = (name: string) => view.state.phrase(name);
    const button = (name: string, run: Command) => onPress(element('button', 'button', word(name)), () => run(view));
    this.wanted = this.field(word('find'), (event) => (event.shiftKey ? findPrevious : findNext)(view));
    this.wanted.setAttribute('main-field', 'true');
    this.replacement = this.field(word('replace_with'), () => replaceNext(view));
    this.matchCase = iconButton('matchCase', word('match_case'), () => this.ask(!this.query.caseSensitive));
    const tools = [
      this.matchCase,
      iconButton('up', word('previous'), () => findPrevious(view)),
      iconButton('down', word('next'), () => findNext(view)),
      iconButton('close', word('close'), () => closeSearchPanel(view)),
    ];
    this.dom.append(element('div', '', this.wanted, this.count, ...tools));
    if (!view.state.readOnly)
      this.dom.append(
        element('div', '', this.replacement, button('replace', replaceNext), button('replace_all', replaceAll)),
      );
    this.dom.addEventListener('keydown', (event) => {
      if (!isInputMethodKey(event) && runScopeHandlers(view, event, 'panel')) event.preventDefault();
    });
    this.showQuery();
  }

  private get query() {
    return getSearchQuery(this.view.state);
  }

  mount() {
    this.wanted.select();
    this.recount(false);
  }

  update: Panel['update'] = (update) => {
    if (getSearchQuery(update.startState) !== this.query) this.showQuery();
    if (update.docChanged || update.selectionSet) this.recount(false);
  };

  destroy() {
    clearTimeout(this.timer);
  }

  private field(label: string, onEnter: (event: KeyboardEvent) => void) {
    const field = element('input', 'field');
    field.placeholder = field.ariaLabel = label;
    field.addEventListener('input', () => this.ask(this.query.caseSensitive));
    field.addEventListener('keydown', (event) => {
      // Safari ends the composition before the key that ended it arrives, and tells only by this code.
      if (event.key !== 'Enter' || isInputMethodKey(event)) return;
      event.preventDefault();
      onEnter(event);
    });
    return field;
  }

  private ask(caseSensitive: boolean) {
    const [search, replace] = [this.wanted.value, this.replacement.value];
    const query = new SearchQuery({ search, replace, caseSensitive, literal: true });
    if (query.eq(this.query)) return;
    this.view.dispatch({ effects: setSearchQuery.of(query) });
    this.recount(true);
  }

  private showQuery() {
    // Setting a field, even to what it holds, would end a composition.
    if (this.wanted.value !== this.query.search) this.wanted.value = this.query.search;
    if (this.replacement.value !== this.query.replace) this.replacement.value = this.query.replace;
    this.matchCase.ariaPressed = String(this.query.caseSensitive);
  }

  /** Waits for a pause, since it reads the whole text. */
  private recount(showNearest: boolean) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const [found, { from, to }] = [matches(this.view), this.view.state.selection.main];
      const current = found.findIndex((match) => match.from === from && match.to === to);
      const total = found.length > MOST_COUNTED ? `${MOST_COUNTED}+` : found.length;
      this.count.value = this.query.valid ? `${current < 0 ? '' : `${current + 1}/`}${total}` : '';
      const nearest = found.find((match) => match.from >= from) ?? found[0];
      if (showNearest && nearest) this.view.dispatch({ effects: centre(nearest) });
    }, PAUSE_MILLISECONDS);
  }
}

const centre = ({ from }: Extent) => EditorView.scrollIntoView(from, { y: 'center' });

export const find = [
  search({ literal: true, createPanel: (view) => new FindPanel(view), scrollToMatch: centre }),
  keymap.of([
    { key: 'Mod-f', run: openSearchPanel, scope: 'editor panel cell' },
    { key: 'Mod-g', run: findNext, shift: findPrevious, scope: 'editor panel cell', preventDefault: true },
    { key: 'Escape', run: closeSearchPanel, scope: 'editor panel cell' },
  ]),
];
