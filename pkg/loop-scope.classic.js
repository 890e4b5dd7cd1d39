"use strict";(()=>{var c=document.currentScript;c instanceof HTMLScriptElement&&import(new URL("loop-scope.js",c.src).href);})();
