// The stand-in sites' page: a real editor of the kind that each site uses, chosen by ?editor=.
// window.typed() gives the editor's own state, which is what a site would send.
import { registerRichText } from "@lexical/rich-text";
import { $getRoot, createEditor } from "lexical";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import Quill from "quill";

const EDITORS = {
  prosemirror(place) {
    const handleKeyDown = ({ state, dispatch }, { key }) =>
      key === "Enter" && (dispatch(state.tr.split(state.selection.from)), true);
    const view = new EditorView(place, { state: EditorState.create({ schema }), handleKeyDown });
    return () => view.state.doc.textBetween(0, view.state.doc.content.size, "\n", "\n");
  },
  quill(place) {
    const quill = new Quill(place);
    return () => quill.getText();
  },
  lexical(place) {
    place.contentEditable = "true";
    const editor = createEditor({ onError: reportError });
    editor.setRootElement(place);
    registerRichText(editor);
    return () => editor.getEditorState().read(() => $getRoot().getTextContent());
  },
  // Like React, it learns of a change only from the input event.
  textarea(place) {
    let state = "";
    place.appendChild(document.createElement("textarea")).oninput = (event) => (state = event.target.value);
    return () => state;
  },
  // Like a site that turns a long paste into an attachment.
  attaching(place) {
    place.contentEditable = "true";
    place.onpaste = (event) => event.preventDefault();
    return () => place.innerText;
  },
};

window.typed = EDITORS[new URLSearchParams(location.search).get("editor")](
  document.getElementById("composer"),
);
window.sends = 0;
addEventListener("submit", (event) => (event.preventDefault(), (window.sends += 1)), true);
addEventListener("keydown", (event) => event.key === "Enter" && (window.sends += 1), true);
