# Each error names its cause and the next step.

## Given maps, and exporting

error-map-numbers = 这不是注意力图：数值必须放在“attention”和“data”中的一个里，且只能是一个。
error-map-type = 这不是注意力图：{ $cause }。请给出“shape”和“data”，或者“tokens”和“attention”。
error-map-axes = 注意力图的形状为 { $shape }。请给出单个输入的 [layers, heads, queries, keys]，靠前的轴可以省略，但任何轴都不能为空。
error-map-not-finite = 注意力图在索引 { $index } 处（第 { $layer } 层，头 { $head }，查询 { $query }）含有 NaN 或 +∞。请使用有限的数，被掩码的分数可用 −∞；对整行都被掩码的行做 softmax 会得到 NaN。
error-too-many-heads = 共有 { $count } 张注意力图，而上限是 { $most } 张。请减少层数或头数。
error-axis-too-long = 某个轴有 { $count } 个词元，而上限是 { $most } 个。请只给出注意力图的一部分。
error-token-count = 轴的长度为 { $count }，词元却有 { $tokens } 个。请在“tokens”或“{ $name }”中为每个位置给出一个词元。
error-window-count = 有 { $layers } 层，却给了 { $windows } 个滑动窗口。请为每层给出一个。
error-export-format = “{ $name }”不是可用的格式。请给出“svg”“png”“csv”“html”或“safetensors”。
error-export-none = 此图示无法保存为 { $format }。请选择其他格式。
error-export-scale = 倍率必须在 1 到 { $most } 之间。
error-export-undrawn = 图示尚未绘制。请等它绘制完成或让它显示出来，然后重新导出。
error-export-png = 浏览器无法绘制尺寸为 { $size } 的图片。请降低倍率，或改用 SVG；如设有 Content-Security-Policy，必须允许“img-src blob:”。
error-export-too-large = 注意力图共有 { $count } 个数，而一个网页最多容纳 { $most } 个。请缩短文本，或把子词合并为词。

## Any file or argument

error-bad-file = { $file } 已损坏：{ $cause }。请重新下载或保存。
error-web-page = 收到的是一个网页，而不是 { $file }。请检查模型库的地址，或先登录当前网络，然后重试。
error-not-unicode = { $file } 既不是 UTF-8 文本，也不是带字节顺序标记的 UTF-16 文本。请另存为 UTF-8。
error-lfs-pointer = { $file } 是 Git LFS 指针，而不是文件本身。请在其所在文件夹中运行“git lfs pull”。
error-file-too-large = { $file } 超过了此类文件 { $most } 的上限。请确认没有选错文件。
error-fetch = 无法加载 { $file }（{ $cause }）。请检查地址和网络连接后重试。
# From locales/zh/glue.js.
error-verbatim = { $text }
error-argument = 参数有误：{ $cause }。类型说明见 attention-atlas.d.ts。
error-tensor-length = { $name } 的形状为 { $shape }，却含有 { $length } 个数。请使两者一致。
error-too-large = { $name } 的形状为 { $shape }，超过了 { $most } 个数的上限。请使用小一些的张量。
