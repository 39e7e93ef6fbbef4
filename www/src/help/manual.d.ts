/** Made by `www/manual.js` when the page is built. */
declare module "#manual" {
  const pages: { title: string; file: string; html: string }[];
  export default pages;
}
