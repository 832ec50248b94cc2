## Sharing

share = 分享
share-link = 链接
share-link-hint = 在本站打开此图示。
share-element = 元素
share-element-hint = 适用于能运行脚本的网页或幻灯片。
share-iframe = Iframe
share-iframe-hint = 适用于会过滤脚本的教学平台。
share-local = 此地址只在这台电脑上有效。要分享给全班，请从大家都能访问的站点分享。
share-folder = 模型是此设备上的文件夹，因此对方打开时也必须选择该文件夹。导出的网页则自带注意力图。
share-photo = 这些内容不含你的文件，因此对方打开时需要自行提供。可以把文件放到网站服务器上，再用“src”或“image”给出其地址。
share-no-site = 此图示已打包在所在页面中，因此没有可链接的站点。页面作者可以用 setSite() 指定一个。
share-too-large = 此图示的数据太大，无法放进链接。请把数据以 JSON 格式放到网上并用“src”指定，或使用“导出”。
copy = 复制
copy-this = 复制：{ $name }
copied = 已复制
copy-by-hand = 已选中，请用键盘复制
present = 演示
stop-presenting = 退出演示

## 导出文件对图的记录

about-encoder = { $source }，编码器
about-decoder = { $source }，解码器
about-cross = { $source }，交叉注意力
about-rollout = { $source }，注意力展开
about-file = 已记录的注意力图，来自 { $name }
about-norms = { $source }，按值的范数加权
about-ranking-of = { $source }，各头的排序依据：{ $measure }
ranking-column-layer = 层
ranking-column-head = 头
ranking-column-score = 分数
about-layer = 第 { $layer } 层
about-head = 头 { $head }
about-mean = 各头的平均
about-query = 查询 { $index }
about-key = 键 { $index }
about-item = 批次中的样本 { $item }
about-given = 已记录的注意力图
column-plot-series = 系列
column-plot-value = 数值

## Given maps

placeholder-maps = 正在加载注意力图…
placeholder-no-maps = 还没有注意力图。请设置“data”或“src”。
placeholder-missing-head = { $place }，数据中没有注意力图。请选择其他头或层。
caption-signed = { $place }，从 { $query } 到 { $key } 的数值为 { $share }。

table = 表格
table-rows = 行
table-columns = 列
table-none = 这里还没有绘制任何内容，或者所有数字都已直接写在图示中。

## 选择多个头

heads-whole-layer = 第 { $layer } 层的全部头

## 选择控件

share-shown = 读者看到的内容
share-figure-alone = 只有图
share-everything = 全部
share-controls = 控件
share-panels = 面板
share-preview = 所分享的图的预览
notice-controls = 此图没有名为“{ $unknown }”的控件。它有这些：{ $known }。
panel-file = 文件
panel-heads = 全部注意力头
stepper-layers = 层
stepper-heads = 头
present-keys = Page Down：下一页 · C：下一个控件 · Esc：退出

## 隐藏词元

hide-title = 隐藏词元
hide-hint = 按下一个词元即可把它从图中去掉。原本和为 1 的各行随后会重新归一化，图注也会注明。
hide-undo = 显示 { $count } 个隐藏词元
notice-hide = “hide”没有完全生效：它只能指定此文本中的词元，且至少要留下一个。
about-hidden = { $source }，hide={ $tokens }

## 预先记录的图

recording-label = 预先记录自 { $model }。本设备未进行任何计算。
recording-run = 实时运行
about-recording = { $source }，预先记录
notice-unrecorded = { $place }，没有任何记录，改为显示另一个头。
error-recording-damaged = 此记录文件已损坏或不完整：{ $cause }
error-recording-newer = 此记录文件由更新版本的 Attention Atlas 生成。
recording-swapped = 记录时替换了这些规则：{ $swaps }。
recording-ablated = 记录时消融了这些头：{ $heads }。
