// The script of embed.html, which shows a share link as an embed, for an iframe.
import { fillWindow } from "../embed/fill-window";
import { attributesOf } from "../embed/markup";
import { readLink } from "../state/link";

function contents(): Element | string {
  try {
    const [saved, fields] = [readLink(location.hash), new URLSearchParams(location.hash.slice(1))];
    const element = document.createElement("loop-scope");
    const extras = ["theme", "editable", "result"].map((name) => [name, fields.get(name)] as const);
    for (const [name, value] of [...attributesOf(saved), ...extras])
      if (value !== null) element.setAttribute(name, value);
    element.source = saved.doc.work.source;
    return element;
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}

const show = () => document.body.replaceChildren(contents());
fillWindow();
addEventListener("hashchange", show);
show();
