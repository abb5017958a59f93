// esbuild gathers imported style sheets into one file beside each page's script.
declare module "*.css";
