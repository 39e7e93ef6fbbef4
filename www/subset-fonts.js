import subsetFont from "subset-font";

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const KEPT = `${ASCII}½×·–—‘’“”…‹›−↑↓`;

/** Cuts the fonts down to what the page itself writes. Other letters come from the system's fonts. */
export function subsetFonts() {
  return {
    name: "subset-fonts",
    async generateBundle(_options, bundle) {
      for (const font of Object.values(bundle).filter(({ fileName }) =>
        fileName.endsWith(".woff2"),
      )) {
        const variationAxes = font.fileName.includes("wght")
          ? { wght: { min: 400, max: 700 } }
          : undefined;
        const options = { targetFormat: "woff2", variationAxes, keepFeatures: ["kern"] };
        font.source = await subsetFont(Buffer.from(font.source), KEPT, options);
      }
    },
  };
}
