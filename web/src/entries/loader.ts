// A classic script, for sites that cannot add a module.
const script = document.currentScript;
if (script instanceof HTMLScriptElement) import(new URL("loop-scope.js", script.src).href);
