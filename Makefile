# Every target sets up what it needs. Options:
#   BLENDER=4.2|4.5|5   the Blender to use; by default 4.5 on Python 3.11, else the newest 5.x
#   PYTHON=path         the Python that makes the venv, or the zip
#   VENV=path           where the venv is; one that has bpy and pytest already is used as it is
#   SPEECH=linux|none   which zips with speech to build; by default all
#   TESTS="..."         more arguments for pytest
VENV ?= .venv$(if $(BLENDER),-$(BLENDER))
JOBS ?= 2
PY = "$(VENV)/bin/python"
NODE_MODULES = tests/output/readers/node_modules

.PHONY: test lint build wheel demo bench gallery venv readers clean

test: venv readers
	$(PY) -m pytest -n $(JOBS) --dist loadfile $(TESTS)

lint: venv
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy
	PYTHONPATH=. "$(VENV)/bin/lint-imports" --no-logo

build:
	"$(or $(PYTHON),python3)" tools/build_extension.py dist
ifneq ($(SPEECH),none)
	"$(or $(PYTHON),python3)" tools/speech_zips.py dist/speech $(SPEECH)
endif

wheel: venv
	$(PY) -m build --wheel --no-isolation --outdir dist

demo: venv
	mkdir -p build/demo
	$(PY) -m c4c_blender render sit_down flinch groove --body person --body dog --body monster \
		-o build/demo/demo.mp4 --blend build/demo/demo.blend

bench: venv
	$(PY) -m benchmarks

gallery: venv
	PYTHONPATH=. $(PY) tools/gallery.py
	PYTHONPATH=. $(PY) tools/cast_pictures.py
	PYTHONPATH=. $(PY) tools/line_ups.py
	PYTHONPATH=. $(PY) tools/mouth_chart.py
	PYTHONPATH=. $(PY) tools/place_sheet.py
	PYTHONPATH=. $(PY) tools/prop_sheet.py
	PYTHONPATH=. $(PY) tools/recording_sheet.py

venv:
	@sh tools/make_venv.sh "$(VENV)" "$(BLENDER)" "$(PYTHON)"

# The outside readers of exported files. Their tests skip where there is no Node.js.
readers: $(if $(shell command -v npm),$(NODE_MODULES))

$(NODE_MODULES): tests/output/readers/package-lock.json
	cd $(@D) && npm ci --ignore-scripts
	touch $@

clean:
	rm -rf build dist
