// Plays each clip of a .glb or .fbx in three.js, one after another on the same model, and prints
// its length and where each bone went, in Blender's axes. With `fresh`, each starts from the
// model as it was loaded. Usage: node play.js FILE FPS [fresh]
import { readFileSync } from "node:fs";
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [path, fps, fresh] = process.argv.slice(2);
// Textures need a browser, and no joint depends on them.
const withoutTextures = () => ({ name: "none", loadTexture: async () => null });
const bytes = new Uint8Array(readFileSync(path)).buffer;
const loaded = path.endsWith(".fbx")
  ? new FBXLoader().parse(bytes, "")
  : await new GLTFLoader().register(withoutTextures).parseAsync(bytes, "");
const model = loaded.scene ?? loaded;

const bones = new Map();
model.traverse((node) => node.isBone && !bones.has(node.name) && bones.set(node.name, node));
const clips = {};
for (const clip of loaded.animations) {
  // A new mixer does not put back what the last one moved, so a channel left out would show.
  const mixer = new AnimationMixer(model);
  const action = mixer.clipAction(clip).setLoop(LoopOnce).play();
  action.clampWhenFinished = true;
  const joints = Object.fromEntries([...bones.keys()].map((name) => [name, []]));
  for (let frame = 0; frame <= clip.duration * fps + 1e-3; frame++) {
    mixer.setTime(frame / fps);
    for (const [name, bone] of bones) {
      const { x, y, z } = bone.getWorldPosition(new Vector3());
      joints[name].push([x, -z, y]);
    }
  }
  clips[clip.name] = { seconds: clip.duration, joints };
  if (fresh) mixer.stopAllAction();
}
console.log(JSON.stringify(clips));
