// Loads a sheet with Phaser's own texture and animation managers, and plays each animation on a
// Sprite. Prints what it draws, and from where. Usage: node phaser.js KEY ATLAS.json
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

// Phaser probes the browser as it loads. Nothing is drawn here, so a blank one will do.
const context = { fillRect() {}, getImageData: () => null };
const canvas = () => ({ getContext: () => context, style: {} });
globalThis.window = globalThis;
globalThis.document = { createElement: canvas, documentElement: {} };
globalThis.navigator ??= { userAgent: "", appVersion: "" };
for (const name of ["Image", "HTMLCanvasElement", "HTMLVideoElement", "WebGLTexture"]) {
  globalThis[name] = class {};
}
const require = createRequire(import.meta.url);
const phaser = (file) => require(`./node_modules/phaser/src/${file}.js`);
const Events = require("eventemitter3");

const warnings = [];
console.warn = (...words) => warnings.push(words.join(" "));
const [key, path] = process.argv.slice(2);
const data = JSON.parse(readFileSync(path, "utf8"));
const game = { events: new Events(), config: {}, cache: { json: new Map([[key, data]]) } };
game.textures = new (phaser("textures/TextureManager"))(game);
const anims = new (phaser("animations/AnimationManager"))(game);
anims.boot();
// As `load.aseprite` does, once it has both files.
const image = { width: data.meta.size.w, height: data.meta.size.h };
const texture = game.textures.addAtlas(key, image, data);

const scene = { sys: { game, anims, textures: game.textures, queueDepthSort() {} } };
const sprite = new (phaser("gameobjects/sprite/Sprite"))(scene, 0, 0, key);

function played(animation) {
  sprite.play(animation.key);
  const frames = animation.frames.map(() => {
    const { frame } = sprite;
    const drawn = {
      rect: [frame.cutX, frame.cutY, frame.cutWidth, frame.cutHeight],
      corner: [frame.x - sprite.displayOriginX, frame.y - sprite.displayOriginY],
      cell: [sprite.width, sprite.height],
      ms: sprite.anims.nextTick,
    };
    sprite.anims.update(0, sprite.anims.nextTick + 1e-6);
    return drawn;
  });
  return [animation.key, { frames, loops: sprite.anims.isPlaying }];
}

const tags = Object.fromEntries(anims.createFromAseprite(key).map(played));
const fromJSON = Object.fromEntries(anims.fromJSON(data).map(played));
console.log(JSON.stringify({ tags, fromJSON, names: texture.getFrameNames(), warnings }));
