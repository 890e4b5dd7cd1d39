declare module "example-sources" {
  const textsByFile: Record<string, string>;
  export default textsByFile;
}

declare module "*.css";
