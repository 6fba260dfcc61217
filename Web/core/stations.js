// Internet radio stations.

import { ask, records } from "./mpd.js";
import { nameStream } from "./music.js";

/** @typedef {{ id: string, name: string, address: string }} Station */

/** @returns {Promise<Station[]>} */
export async function stations() {
  const found = records(await ask("stations"), "station");
  for (const { address, name } of found) nameStream(address, name);
  return found.map(({ station, name, address }) => ({ id: station, name, address }));
}

/**
 * @param {Station} station
 * @returns {import("./music.js").Song}
 */
export const songOfStation = ({ name, address }) => ({
  uri: address,
  title: name,
  artist: "",
  album: "",
  duration: 0,
  isPart: false,
  isMissing: false,
  id: 0,
});
