// The parts of a Markdown document that the README grader looks at.
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString } from "mdast-util-to-string";
import { visit } from "unist-util-visit";

export interface Outline {
  /** All that a reader sees, without the markup. */
  text: string;
  headings: string[];
  links: string[];
  /** Code blocks and inline code. */
  code: string[];
  /** `sections` holds the headings that a block stands under. */
  blocks: { language?: string; text: string; sections: string[] }[];
}

export function outlineOf(markdown: string): Outline {
  const outline: Outline = { text: "", headings: [], links: [], code: [], blocks: [] };
  let open: { depth: number; title: string }[] = [];
  visit(fromMarkdown(markdown), (node) => {
    if ("url" in node) outline.links.push(node.url);
    if (["heading", "paragraph", "code"].includes(node.type)) outline.text += `${toString(node)}\n`;
    if (node.type === "code" || node.type === "inlineCode") outline.code.push(node.value);
    if (node.type === "heading") {
      const heading = { depth: node.depth, title: toString(node) };
      open = [...open.filter(({ depth }) => depth < heading.depth), heading];
      outline.headings.push(heading.title);
    }
    if (node.type === "code") {
      const sections = open.map(({ title }) => title);
      outline.blocks.push({ language: node.lang?.toLowerCase(), text: node.value, sections });
    }
  });
  return outline;
}

/** The fragment that GitHub gives a heading. */
export function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .trim()
    .replaceAll(" ", "-");
}
