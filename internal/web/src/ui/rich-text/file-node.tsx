import { Node } from "@tiptap/core";
import type { Node as DocumentNode } from "@tiptap/pm/model";
import { type NodeViewProps, NodeViewWrapper, ReactNodeViewRenderer } from "@tiptap/react";
import { isFileAddress } from "@/ui/files/addresses";
import { EmbeddedFile, type FileMention, mentionAttributes } from "@/ui/files/EmbeddedFile";

export const isFile = (node?: DocumentNode) => node?.type.name === "file";

const View = ({ node }: NodeViewProps) => (
  <NodeViewWrapper as="span" data-drag-handle>
    <EmbeddedFile {...(node.attrs as FileMention)} inert />
  </NodeViewWrapper>
);

const unparsed = (value: unknown) => ({ default: value, rendered: false, parseHTML: () => null });
const textOf = ({ attrs }: DocumentNode) => attrs.label.trim() || "File";

/** An attachment or an upload, as an image or as a link. */
export const FileNode = Node.create({
  name: "file",
  group: "inline",
  inline: true,
  atom: true,
  draggable: true,
  addAttributes: () => ({
    address: unparsed(""),
    label: unparsed(""),
    title: unparsed(null),
    asImage: unparsed(false),
  }),
  // So that a line with only a file in it does not count as empty.
  extendNodeSchema: ({ name }) => (name === "file" ? { leafText: textOf } : {}),
  renderText: ({ node }) => textOf(node),
  parseHTML: () => [
    {
      tag: "span[data-file]",
      getAttrs: ({ dataset: { file = "", label = "", image } }) =>
        isFileAddress(file) && { address: file, label: label.replace(/\s+/g, " "), asImage: image === "true" },
    },
  ],
  renderHTML: ({ node }) => ["span", mentionAttributes(node.attrs as FileMention), textOf(node)],
  addNodeView: () => ReactNodeViewRenderer(View),
});
