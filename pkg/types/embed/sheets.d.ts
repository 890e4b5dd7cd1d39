/** Unlike a `<style>`, an adopted sheet passes a strict content security policy, and is shared. */
export declare function adopt(root: Node | undefined, css: string): void;
