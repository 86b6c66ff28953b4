import type { Text } from '@codemirror/state';

const MOST_LINES = 500;

/** Where the closing dashes of the front matter end, or 0 if there is none. */
export function frontMatterEnd(doc: Text): number {
  if (doc.line(1).text.trimEnd() !== '---') return 0;
  for (let number = 2; number <= Math.min(doc.lines, MOST_LINES); number++) {
    const line = doc.line(number);
    if (line.text.trimEnd() === '---') return line.to;
  }
  return 0;
}

export function bodyStart(doc: Text): number {
  const end = frontMatterEnd(doc);
  return end && Math.min(end + 1, doc.length);
}

/** The values without their keys. It is a glance at the YAML and not a reading of it. */
export function summary(frontMatter: string): string {
  return frontMatter
    .split('\n')
    .slice(1, -1)
    .map((line) => line.replace(/^\s*(?:#.*|- +|[^:]+:(?:\s+|$)(?:[|>][+-]?$)?)/, '').trim())
    .flatMap((value) => (/^\[(?!\[).*\]$/.test(value) ? value.slice(1, -1).split(',') : value))
    .map((value) => value.trim().replace(/^["']|["']$|\[\[|\]\]/g, ''))
    .filter((value) => !/^(true|false|null|~|)$/.test(value))
    .join(' · ');
}
