/**
 * Keeps a whole release, so that the site works offline.
 *
 * The page comes from the network if it can, so a new release shows at the next visit. Every other
 * file is named by its content, so a page only ever gets its own. The worker of a new release takes
 * over once it has all its files and the tabs of the old one are closed.
 */

import { clientsClaim } from "workbox-core";
import { addRoute, type PrecacheEntry, PrecacheFallbackPlugin, precache } from "workbox-precaching";
import { NavigationRoute, registerRoute } from "workbox-routing";
import { NetworkOnly } from "workbox-strategies";

/** `offline.js` lists them. */
declare const FILES: PrecacheEntry[];

precache(FILES);
registerRoute(
  new NavigationRoute(
    new NetworkOnly({
      networkTimeoutSeconds: 4,
      plugins: [new PrecacheFallbackPlugin({ fallbackURL: "index.html" })],
    }),
    { allowlist: [/\/(index\.html)?(\?|$)/] },
  ),
);
addRoute();
clientsClaim();
