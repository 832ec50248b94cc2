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
about-pythia = 为研究而训练的 GPT-NeoX。它的各个修订版本（如 step1000）是训练途中的快照。
about-modernbert = 重新设计的 BERT，使用 RoPE。每三层中有一层看全文，其余各层只看滑动窗口。
about-smolvlm = 回答关于照片的问题。照片被读成 64 个词元，夹在文本之中。
about-t5 = 编码器加解码器。能做翻译，并显示每个新词参考了原文的哪些词。
about-vit = 视觉 Transformer。把照片分成 196 个图像块来读，并说出其中的内容。
about-dinov2 = 用无标签的照片训练。在最后一层，类别词元能把物体分辨出来。
about-registers = 多了四个备用词元的 DINOv2，这些词元不对应照片的任何部分。
about-detr = 检测物体并画出边界框。每个框都有自己的查询，你可以查看它的注意力。
about-resnet = 给照片分类的卷积网络。它没有注意力图，但有一课用注意力来运行它。
example-story = Once upon a time, a small robot found a
example-question = What animal is this?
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
picker-revision = 修订版本：分支、标签或提交
picker-revision-example = 修订版本（main）
picker-open = 打开
picker-folder = 打开文件夹…
picker-families = 支持带 safetensors 权重的 BERT、DistilBERT、RoBERTa、XLM-R、ModernBERT、GPT-2、GPT-NeoX、Llama、Mistral、Qwen 2 与 3、Gemma 3、T5、ViT、DINOv2、DETR、ResNet 和 Idefics3 检查点。文件夹不会离开你的设备。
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
step-inside-window = 窗口（{ $size }）：可见，加 0
step-outside-window = 窗口（{ $size }）：遮住，加 −∞
step-exponential-hint = 先减去该行的最大分数。这不会改变任何权重，又能防止溢出。
step-weight = 权重：÷ 该行总和 { $total }
step-output = 输出
step-share = 在输出中的占比
step-share-hint = 输出的长度中有多少来自“权重 × v”。一行的占比之和为 1，其中有些可能为负。
resnet-input = 模型的输入
resnet-no-attention = ResNet 由卷积构成，因此没有可供探索的注意力图。
resnet-lesson = 看注意力头如何计算 ResNet-50 的卷积
resnet-download = ResNet 需要全部参数才能做出预测。
resnet-predicting = 正在给图像分类…
predictions-title = 预测
predictions-next = { $token } 的下一个词元
predictions-mask = { $token } 处的词
predictions-class = 文本的类别
predictions-image = 图像的类别
predictions-changed = 原模型 → 当前设置
predictions-tag = { $token } 的标签
predictions-no-head = 此检查点没有用于预测词或类别的输出头。
predictions-need-download = 完整的模型下载后即可显示。
predictions-need-mask = 把某个词换成 { $mask }，即可看到模型的预测。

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

## The site, and what only a live model has

title-page = { $page } · Attention Atlas
nav-explore = 探索
nav-analyse = 分析
analysis-title = 分析预测的成因
nav-learn = 学习
nav-graph = 图网络
theme-light = 切换到浅色主题
theme-dark = 切换到深色主题
download-layers = { $live ->
    [0] 对于此输入，{ $name } 的首层也需要先下载。
    [1] 第 0 层已可用。{ $name } 的其余部分需要下载。
   *[other] 已有 { $live } 层可用。{ $name } 的其余部分需要下载。
  }
download-offer = { $reason }{ $kept ->
    [0] 此浏览器无法保存它。
   *[other] 空间足够时，会保存在此浏览器中。
  }
download-progress = 正在加载 { $name }：{ $loaded } / { $total }
download-label = 下载
download = 下载 { $size }
use-built-in = 使用内置模型
notice-newer-link = 此链接来自较新版本的 Attention Atlas，部分内容可能无法显示。
notice-no-page = 页面“{ $path }”不存在。
work-label = 进度
work-backbone = 正在编码图像：第 { $step } 步，共 { $total } 步
work-layer = 注意力：第 { $step } 层，共 { $total } 层
work-stopped = 已停止，完成了 { $total } 层中的 { $done } 层
work-stop = 停止
work-resume = 继续
placeholder-model = 正在启动模型…
placeholder-layer = 第 { $layer } 层即将就绪…
placeholder-needs-download = 模型下载完成后即可显示第 { $layer } 层。
placeholder-failed = 暂无可显示的内容。
text-label = 输入一句话
generate = 生成
temperature = 温度
seed = 种子
top-k = Top-k（0 为全部）
pair = 句对
pair-label = 第二句话
target-label = 输入目标文本，或让模型生成
target-label-given = 输入目标文本
generate-hint = 让模型续写文本
generation = 文本生成
generate-more = 继续
generate-one = 一个词元
generate-undo = 撤销
generate-reset = 重置
generate-stop = 停止
generate-again = 换个种子
generate-needs-download = 生成文本需要完整的模型。
generated = 已添加 { $count } 个词元{ $ended ->
    [0] 。
   *[other] ，文本已结束。
  }
generated-text = 目前的文本
generate-again-hint = 温度为 0 时，无论种子是什么，每次都选概率最大的词元。
pair-hint = 给模型再输入一句话
chat-title = 对话
chat-open = 对话…
chat-template = 作为消息
chat-template-hint = 把文本作为用户消息，套上模型的对话模板再交给它。
insert-mask = 插入掩码词元
backend-auto = 自动
backend-auto-on = { $backend }（自动）
backend-webgpu = WebGPU
backend-cpu = CPU
backend-fallback = CPU（无 GPU）
token-unknown = 模型的词表中没有这一项，因此把它当作未知词元。
merge-words-hint = 显示整个词，而不是它的各个词元。一个词收到的权重是其各子词之和，给出的权重是其各子词的平均。
hide-special-hint = 略去 [CLS] 等标记，并把每行重新归一化，使其和为 1。
place-difference = 从 A 到 B
legend-negative = 负
legend-positive = 正
camera = 摄像头
camera-take = 拍照
size = 输入模型的尺寸
threshold = 最低置信度（%）
photo-sample-note = { $credit }。也可以拖入或粘贴你自己的照片。
photo-file-note = { $name } 只留在此设备上。
size-full = 完整尺寸
size-small = 一半尺寸，适合较慢的设备
object-query = 查询 #{ $query }
objects-title = 物体
objects-none = 没有物体达到这个分数。
objects-awaited = 所有层算完后即可显示。
ablate-head = 关闭此头
ablate-layer = 关闭此层
ablate-hint = 消融：把它的输出置零。它自己的权重不变，但后面各层和预测结果会改变。
ablate-restore = 恢复 { $count } 个
sweep-hint = 依次关闭每个头，画出某项预测的变化，从而看出这项预测依赖哪些头。
analyse-hint = 在分析页中打开这段文本。那里有 logit 透镜、归因、激活修补和成组的提示。
sweep-prediction = 预测
sweep-title = 关闭一个头时，该预测的概率变化。每行是一层，每列是一个头。
sweep-progress = { $done } / { $total } 个头
sweep-back = 返回注意力图
sweep-keys = 各头的影响。用方向键选择。
sweep-caption = 关闭第 { $layer } 层的头 { $head } 后，{ $label } 的概率从 { $before } 变为 { $after }。
compare = 对比
compare-hint = 并排显示另一个输入或模型
compare-second = B
compare-text = 第二段文本
compare-a = A：{ $name }
compare-b = B：{ $name }
compare-heads-off = { $name }，已关闭的头：{ $heads }
compare-heads-on = { $name }，所有头均开启
compare-page-has-a = 网页只包含 A，不含 B 及两者之差。原对比为 { $about }。
compare-difference = B − A（词元对齐处）
compare-unaligned = 两者没有能对齐的词元或图像块。
about-revision = { $model }，版本 { $revision }
about-vision-encoder = { $source }，视觉编码器
about-ablated = { $source }，已关闭的头：{ $heads }
about-versus = { $first }；以及 { $second }
about-sweep = { $source }，逐个关闭各头时 { $label } 的概率变化
about-node = 节点 { $name }
about-edits = 经过编辑 { $edits }
about-step = 课程 { $lesson }，步骤 { $step }
about-network = { $graph }，{ $mechanism }，种子 { $seed }，第 { $epochs } 轮
column-picture-row = 行
column-picture-column = 列
column-picture-red = 红
column-picture-green = 绿
column-picture-blue = 蓝
column-edge-source = 源节点
column-edge-target = 目标节点
column-edge-weight = 权重
size-on-site = 本站提供

## Swapped rules, and the loss

swap-rule = 注意力规则
swap-hint = 不重新训练，直接让已训练的头改用另一条规则计算权重。注意力图、损失和预测都会随之改变。
rule-softmax = Softmax
rule-top-k = Top-k
rule-window = 窗口
rule-uniform = 均匀
rule-linear = 线性
swap-scope = 规则作用于哪些头
swap-head = 此头
swap-layer = 此层
swap-model = 所有头
swap-k = 每个词元的边数 k
swap-size = 窗口大小
swap-sinks = { $count ->
    [1] 保留第一个词元
   *[other] 保留前 { $count } 个词元
    }
swap-restore = { $count ->
    [1] 恢复 softmax
   *[other] 撤销 { $count } 个替换
    }
swap-of-window = 大小为 { $size } 的窗口{ $sinks ->
    [0] {""}
    [1] 加第一个词元
   *[other] 加前 { $sinks } 个词元
    }
swap-of-uniform = 均匀权重
swap-of-linear = 线性规则
swap-in-model = 所有头改用{ $rule }
swap-in-layer = 第 { $layer } 层改用{ $rule }
swap-in-head = 第 { $layer } 层头 { $head } 改用{ $rule }
swap-in-each-layer = 每一层的头 { $head } 改用{ $rule }
about-swapped = { $source }，{ $swaps }
compare-unswapped = { $name }，无替换
step-dropped = 被规则舍弃：加 −∞
step-masked-zero = 掩码：遮住，计为 0
step-linear = φ = elu + 1，不取指数
step-uniform = 均匀：每个键都计为 1
panel-swaps = 注意力规则
panel-loss = 每个词元的损失
loss-needs-download = 计算损失需要完整的模型。下载后即可看到替换的代价。
loss-mean = 平均损失：{ $before } → { $after } 奈特
loss-of-token = 在 { $token } 处：{ $before } → { $after }
loss-of-first = { $token } 是第一个词元，无从预测
loss-lower = 降低
loss-higher = 升高（最深：{ $most } 奈特）
loss-tokens = 各词元，按损失的变化着色
loss-continuation = 模型接着生成：
loss-intact-continuation = 原模型生成：
loss-column-token = 词元
loss-column-before = 原模型的损失
loss-column-after = 改动后的损失
