# Imports a .glb with Godot's own importer, plays each clip, and writes what play.js prints.
# Usage, in a project's folder: godot3-server -s play.gd. It reads request.json.
extends SceneTree


func _init():
	var file = File.new()
	file.open("res://request.json", File.READ)
	var request = parse_json(file.get_as_text())
	var model = load("res://model.glb").instance()
	get_root().add_child(model)
	yield(self, "idle_frame")
	var skeleton = all_of(model, "Skeleton")[0]
	var player = all_of(model, "AnimationPlayer")[0]
	var found = {"clips": {}, "attached": {}}
	for attachment in all_of(model, "BoneAttachment"):
		for child in attachment.get_children():
			found.attached[child.name] = attachment.bone_name
	for name in player.get_animation_list():
		found.clips[name] = play(player, skeleton, name, request.fps)
	file.open("res://played.json", File.WRITE)
	file.store_string(to_json(found))
	file.close()
	quit()


func play(player, skeleton, name, fps):
	var clip = player.get_animation(name)
	var joints = {}
	player.play(name)
	for frame in range(int(clip.length * fps + 0.001) + 1):
		player.seek(frame / fps, true)
		for bone in range(skeleton.get_bone_count()):
			var at = (skeleton.global_transform * skeleton.get_bone_global_pose(bone)).origin
			var key = skeleton.get_bone_name(bone)
			joints[key] = joints.get(key, []) + [[at.x, -at.z, at.y]]
	return {"seconds": clip.length, "loops": clip.loop, "joints": joints}


func all_of(node, kind):
	var found = [node] if node.is_class(kind) else []
	for child in node.get_children():
		found += all_of(child, kind)
	return found
