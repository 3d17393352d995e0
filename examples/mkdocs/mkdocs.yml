site_name: Classifiers, week 3
plugins:
  - search
  - figurebook
nav:
  - Figures and exercises: exercises.md
  - A live figure: index.md
  - An exported figure: exported.md
theme:
  name: mkdocs
  highlightjs: false # It would come from a CDN.
