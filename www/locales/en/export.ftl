## Exporting

export = Export
export-part = Part
export-whole = The main figure
export-scale = PNG scale
export-svg = SVG
export-svg-hint = Shapes and real text, for a paper or an editor.
export-png = PNG
export-png-hint = A picture, for slides and documents.
export-csv = CSV
export-csv-hint = The numbers, for a spreadsheet or a script.
export-html = Web page
export-html-hint = Every map in one interactive file, which needs no network.
page-no-photo = The page holds no photo, so it shows the maps as a heatmap of the patches.
page-no-norms = The page holds no value norms, so it shows the raw weights.
page-no-sweep = The page holds no sweep, so it shows the attention maps.
page-some-layers = The page holds only the { $count } of { $layers } layers that had been downloaded.
page-grouped = The run is so large that the page holds each head with its tokens already merged or hidden. It opens on raw weights, and its means and rollout, which are taken after that grouping, differ from the explorer’s.
export-footnote = { $about }. Made with Attention Atlas.
export-run = Run, as safetensors
export-run-hint = Every map with its tokens, for this site or for Python
