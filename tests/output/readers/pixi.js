// Parses a sheet with PixiJS's own Spritesheet, and steps an AnimatedSprite through each
// animation. Prints what it draws, and from where. Usage: node pixi.js ATLAS.json
import { readFileSync } from "node:fs";

globalThis.navigator ??= { userAgent: "" };
const { AnimatedSprite, Spritesheet, Texture, TextureSource } = await import("pixi.js");

const data = JSON.parse(readFileSync(process.argv[2], "utf8"));
const source = new TextureSource({ width: data.meta.size.w, height: data.meta.size.h });
const sheet = new Spritesheet(new Texture({ source }), data);
await sheet.parse();

const tags = {};
for (const [name, textures] of Object.entries(sheet.animations)) {
  const sprite = new AnimatedSprite({ textures, autoUpdate: false });
  const frames = textures.map((_, number) => {
    sprite.gotoAndStop(number);
    const { frame, orig } = sprite.texture;
    return {
      rect: [frame.x, frame.y, frame.width, frame.height],
      corner: [sprite.visualBounds.minX, sprite.visualBounds.minY],
      cell: [orig.width, orig.height],
    };
  });
  tags[name] = { frames };
}
console.log(JSON.stringify({ tags }));
