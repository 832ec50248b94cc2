# Reading files. Each error names its cause and the next step.

error-file-empty = { $file } 是空文件。请重新保存。
error-unknown-format = { $file } 中没有已知格式的注意力图或图数据。请保存为 .npy、.npz、safetensors、JSON 或 CSV，或者边列表、GraphML、GML 或 GEXF。
error-is-image = { $file } 是图像，不是注意力图或图数据。请把它交给图像模型，或在它上面叠加注意力图。
error-pickle = { $file } 含有 pickle 序列化的 Python 对象，torch.save 写出的就是这种格式。pickle 可以执行代码，因此一律不会打开。请这样保存可读取的文件：numpy.savez("attention.npz", attention=torch.stack(outputs.attentions).detach().float().cpu().numpy(), tokens=tokens)
error-not-a-map = { $file } 中是图数据，不是注意力图。请在图网络页或 attn-graph 中打开。
error-not-a-graph = { $file } 中是注意力图，不是图数据。请在热力图页或 attn-heatmap 中打开。
error-array-type = { $file } 含有 { $format } 类型的数组，不支持这一类型。请保存为 float32。
error-header-claims = { $file } 太大：它声明的数值个数超过了 { $most } 的上限。请少保存一些层、头或词元。
error-unpacked = { $file } 解压后将有 { $size }，而上限是 { $most }。请少保存一些层、头或词元。
error-too-many-arrays = { $file } 中的数组超过 { $most } 个。请把每层的各个头堆叠成一个数组。
error-too-many-rows = { $file } 超过 { $most } 行。请使用小一些的表格。
error-too-deep = { $file } 的嵌套深度超过 { $most } 级。请确认没有选错文件。
error-no-maps = { $file } 中没有二维或更高维的数值数组，只有“{ $arrays }”。请把注意力保存为 [layers, heads, queries, keys]。
error-which-maps = { $file } 中有多个数组都可能是注意力：{ $arrays }。请把正确的那个命名为“attention”，或单独保存。
error-layers-differ = { $file } 中各层的形状不同：{ $arrays }。请只把形状相同的层保存在一起。
error-no-such-kind = { $file } 中没有“{ $kind }”注意力。请去掉“kind”。
error-no-such-axes = 轴不能是“{ $asked }”。可选的有：{ $axes }。
error-no-such-item = 批次中没有样本 { $item }。请在 0 到 { $last } 之间选择。
error-row-length = { $file } 的第 { $line } 行有 { $cells } 个单元格，而其他行有 { $expected } 个。请使各行长度一致。
error-cell = { $file } 的第 { $line } 行第 { $column } 列是“{ $cell }”，不是有限的数。空单元格往往代表 NaN。请改正。
error-edge-row = { $file } 的第 { $line } 行不是一条边。一条边由源节点、目标节点和可选的权重组成；如果名称含有空格，请用半角逗号或制表符分隔单元格。
error-edge-weight = { $file } 的第 { $line } 行中，本应是权重的位置出现了“{ $cell }”。如果名称含有空格，请用半角逗号或制表符分隔单元格。
error-edge-index = edge_index 的形状为 { $shape }。请给出形状为 [2, edges] 的非负整数数组。
error-name-count = 节点有 { $nodes } 个，名称却有 { $names } 个。请为每个节点给出一个名称。
error-run-too-large = 本次运行的注意力图占用 { $size }，而一个文件最多容纳 { $most }。请缩短文本。
error-file-unreadable = 无法读取 { $file }，它可能是文件夹，或已被移动。请重新选择文件。
error-file-forgotten = “{ $name }”是你设备上的文件，网页无法自行打开。请重新选择，或把它拖到这里。
the-file = 该文件
cause-no-file = 它不是 File 或 Blob
cause-header = 文件头过长
cause-unpacked = 解压后的大小超过了它声明的大小
cause-node-id = 有节点缺少 id
cause-edge-ends = 边 { $edge } 缺少源节点或目标节点

note-windows = 文件不是 Unicode 编码，已按 Windows-1252 读取。如果出现乱码，请另存为 UTF-8。
note-titles = { $count ->
    [1] 已略去“{ $text }”这一行。
   *[other] 已略去 { $count } 行非数据内容，例如“{ $text }”。
  }
note-column-left-out = 第 { $column } 列不含权重，已略去。
note-unweighted = 有 { $count } 条边没有权重，已设为 1。
note-arrays-left-out = 已略去：{ $arrays }。
note-renumbered = 这里的层从 0 开始编号：最前一层是“{ $first }”，最后一层是“{ $last }”。

warning-negative = 有些数值为负，可见这些是分数而不是权重。现按原样显示。
warning-masked = 有 { $count } 个单元格是 −∞ 或极大的负数（掩码在分数中留下的值），已按掩码绘制。
warning-missing-heads = 有些层的头比其他层少，或者没有头。缺少的 { $count } 张图留空，也不计入平均和排名。
warning-empty-rows = { $rows } 行中有 { $count } 行全为零，填充位置常常如此。现按原样显示。
warning-sums = { $rows } 行中有 { $count } 行的和不为 1，偏差最大的一行和为 { $sum }。现按原样显示。模型不在 eval 模式时，dropout 会造成这种情况。
warning-transposed = 各列的和为 1，注意力图可能被转置了。这里把行显示为查询。

error-file-unused = 此图示用不到 { $file }。请选择图像模型，或打开一些注意力图叠加在它上面。
error-no-reader = 此处的图示无法读取文件。请到网站上打开该文件。
error-grid = { $rows } × { $columns } 网格的图像块数超过了键的个数 { $keys }。请使用小一些的网格。

## The controls

nav-files = 打开
files-title = 打开你自己的注意力数据
files-lead = 把文件拖到任意页面上，或者粘贴，也可以在这里选择。文件不会离开你的设备。
files-maps = 注意力图
files-maps-formats = .npy、.npz、safetensors、JSON、CSV、TSV 或纯文本，可有 2 到 5 个轴，带不带词元均可。
files-graphs = 图数据
files-graphs-formats = 边列表、邻接矩阵 CSV、GraphML、GML、GEXF、node-link JSON，或 PyTorch Geometric 的 edge_index。
files-python = 以 output_attentions=True 运行任意 transformers 模型，然后保存：
files-python-line = numpy.savez("attention.npz", attention=torch.stack(outputs.attentions).detach().float().cpu().numpy(), tokens=tokens)
file-open = 打开文件…
file-opening = 正在读取 { $name }…
file-axes = 轴
file-axes-are = { $axes }, queries, keys
file-item = 批次中的样本（0 到 { $last }）
file-as-graph = 改按图数据读取
file-as-map = 改按注意力图读取
file-image = 叠加到图像上…
file-image-off = 移除图像
file-rows = 行数
file-columns = 列数
file-other-grid = 试试 { $rows } × { $columns }
file-crop = 模型只看到了中间部分
file-leading = 图像块之前有 { $count } 个词元。
file-directed = 有向
file-directed-hint = 文件没有说明是否有向。勾选后，每条边都从第一个节点指向第二个节点。
file-train = 用它训练网络
given-weights-note = 权重来自文件，未作改动。
given-weights-scaled = 权重来自文件。其中有些不在 0 到 1 之间，因此线宽表示其大小相对于最大值 { $largest } 的比例。
given-sum = 它们的和为 { $sum }。
given-none = 没有边指向这里。
