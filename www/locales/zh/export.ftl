## Exporting

export = 导出
export-part = 范围
export-whole = 主图
export-scale = PNG 倍率
export-svg = SVG
export-svg-hint = 矢量图形和可编辑文字，适合论文或后期编辑。
export-png = PNG
export-png-hint = 图片，适合幻灯片和文档。
export-csv = CSV
export-csv-hint = 数值，适合电子表格或脚本。
export-html = 网页
export-html-hint = 一个包含全部注意力图的交互式文件，无需联网。
page-no-photo = 网页不含照片，因此以图像块的热力图显示注意力图。
page-no-norms = 网页不含值的范数，因此显示原始权重。
page-no-sweep = 网页不含逐头消融的结果，因此显示注意力图。
page-some-layers = 网页只含 { $layers } 层中已下载的 { $count } 层。
page-grouped = 这次运行太大，网页中每个头的词元已预先合并或隐藏。网页打开时显示原始权重；其平均和注意力展开在分组之后计算，与探索页中的数值不同。
export-footnote = { $about }。由 Attention Atlas 制作。
export-run = 运行结果（safetensors）
export-run-hint = 全部注意力图及其词元，可供本站或 Python 读取
