/** Made by `www/catalogue.js` when the page is built. */
declare module "#catalogue" {
  const catalogue: import("#wasm/tacflow.js").Catalogue;
  export default catalogue;
}
