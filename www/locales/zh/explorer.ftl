## Home

home-title = 看看模型在看哪里。
home-lead = 输入一句话，看真实的 Transformer 如何阅读它：每一层、每个头，都随着你的输入在你自己的设备上算出。
home-explore = 开始探索
home-bert = 试试 BERT
home-read-title = 按行来读。
home-read = 每个词元都把总量为 1 的注意力分给它能看到的词元。
home-open-title = 点开任意一格。
home-open = 追踪一个权重，从它的查询和键，直到它在输出中的占比。
home-device-title = 无需安装。
home-device = 通过 WebGPU 在显卡上运行；没有 WebGPU 时，就在处理器上运行。
home-figure-note = 由本页内置的微型英文模型实时算出。这个头经过训练，会去找上一次紧随其后的内容；不妨自己重复一个英文短语试试。{ $link }
home-figure-link = 查看它的所有头。
home-models = 选择一个模型
home-models-note = 只需下载几 MB 就能看到首层。下载其余部分之前会先征求你的同意。

## Models

model = 模型
size-built-in = 内置
about-builtin = 用生成的英文文本训练的微型 GPT-2。训练时引导了三个头：第 0 层的头 0 和头 1 分别回看一个和两个词元；第 1 层的头 0 寻找上一次紧随其后的内容。
about-bert = 经典的编码器。双向阅读，能填出被掩码遮住的词。
about-gpt2 = 经典的解码器。只看前文，预测下一个词。
about-minilm = 小型句子编码器，下载最快。
about-distilbert = 由 BERT 蒸馏而来，层数减半。
about-sentiment = 经过微调的 DistilBERT，判断评论是好评还是差评。
about-roberta = 沿用 BERT 的结构，训练得更久，使用区分大小写的字节级词元。
about-chinese = 中文 BERT，每个汉字是一个词元。
about-xlm-r = 支持一百种语言的 RoBERTa。需要内存充裕的设备。
about-llama = 小型 Llama，使用旋转位置编码，九个头共用三组键和值。
about-t5 = 编码器加解码器。能做翻译，并显示每个新词参考了原文的哪些词。
about-vit = 视觉 Transformer。把照片分成 196 个图像块来读，并说出其中的内容。
about-dinov2 = 用无标签的照片训练。在最后一层，类别词元能把物体分辨出来。
about-registers = 多了四个备用词元的 DINOv2，这些词元不对应照片的任何部分。
about-detr = 检测物体并画出边界框。每个框都有自己的查询，你可以查看它的注意力。
example-story = Once upon a time, a small robot found a
example-translate = translate English to German: The house is wonderful.
example-animal = The animal didn't cross the street because it was too tired.
example-names = When Mary and John went to the store, John gave a drink to
example-mask = The capital of France is [MASK].
example-review = A touching and funny film, if a little too long.
example-chinese = 巴黎是[MASK]国的首都。
example-french = La capitale de la France est <mask>.
picker-title = 选择模型
picker-id = 模型 ID
picker-id-example = 任意模型 ID，如 dslim/bert-base-NER
picker-open = 打开
picker-folder = 打开文件夹…
picker-families = 支持带 safetensors 权重的 BERT、DistilBERT、RoBERTa、XLM-R、GPT-2、Llama、T5、ViT、DINOv2 和 DETR 检查点。文件夹不会离开你的设备。
picker-hub = 当前模型库为 { $hub }。
read-rows = 快速启动：只获取我的文本所需的嵌入
read-rows-hint = 在模型下载完成之前，这些请求会让模型库知道你输入了哪些词元。关闭此项则会先下载整张嵌入表。除此之外，你输入的内容都不会离开你的设备。

## The inspector

links-looks-at = { $token } 关注的词元
links-looked-at-by = 关注 { $token } 的词元
arithmetic-title = 这一格是怎么算出来的
arithmetic-combined = 这一格合并了模型的 { $count } 个权重。这里是其中最大的一个，来自头 { $head }。
arithmetic-renormalised = 这是该行重新归一化之前，模型原本的权重。
arithmetic-rotary = 使用旋转位置编码：这里的 q 和 k 已按各自在文本中的位置旋转过。
arithmetic-group = k 和 v 来自第 { $group } 组，由 { $count } 个头共用。
step-bias = 位置偏置：加 { $bias }
step-dot = { $q } · { $k }：{ $count } 个乘积之和
step-scale = 缩放：乘以 { $scale }
step-visible = 掩码：可见，加 0
step-masked = 掩码：遮住，加 −∞
step-exponential-hint = 先减去该行的最大分数。这不会改变任何权重，又能防止溢出。
step-weight = 权重：÷ 该行总和 { $total }
step-output = 输出
step-share = 在输出中的占比
step-share-hint = 输出的长度中有多少来自“权重 × v”。一行的占比之和为 1，其中有些可能为负。
predictions-title = 预测
predictions-next = { $token } 的下一个词元
predictions-mask = { $token } 处的词
predictions-class = 文本的类别
predictions-image = 图像的类别
predictions-changed = 全部开启 → 当前设置
predictions-tag = { $token } 的标签
predictions-no-head = 此检查点没有用于预测词或类别的输出头。
predictions-need-download = 完整的模型下载后即可显示。
predictions-need-mask = 把某个词换成 { $mask }，即可看到模型的猜测。

## Faults and storage

fallback-no-adapter = 此浏览器没有可用的 WebGPU 适配器，因此改用 CPU 计算，结果相同。
fallback-wrong = GPU 在自检中算出了错误的结果，因此改用 CPU 计算。更新显卡驱动或许可以解决。
fallback-failed = GPU 出错（{ $cause }），因此改用 CPU 继续计算。刷新页面可再次尝试 GPU。

storage-title = 已存储的模型
storage-lead = 只要空间足够，浏览器就会保留每个模型已下载的部分。已完整存储的模型可以立即打开，离线时也能使用；仅存储部分的模型仍需联网获取其余部分。
storage-reading = 正在查看…
storage-denied = 此浏览器不允许本站存储数据，因此每次访问都要重新下载模型。
storage-total = { $count ->
    [0] 此浏览器中没有存储任何模型。
   *[other] { $count } 个模型，共占用 { $size }。
  }
storage-whole = 已完整存储
storage-partial = 仅存储部分
storage-persistent = 浏览器已同意保留它们，直到你删除为止。
storage-evictable = 浏览器未同意长期保留它们，空间不足时可能会自行删除。
storage-full = 此浏览器的存储空间已满，因此未能保存 { $name }。模型仍可运行，但下次访问需要重新下载。可在模型选择框中删除已存储的模型以腾出空间。
storage-remove = 删除
storage-remove-named = 删除 { $name }
