## Text

error-empty-text = 没有可读的文本。请输入一个词或一句话。
error-too-long = 文本有 { $tokens } 个词元，而此模型最多接受 { $most } 个。请缩短文本。
error-far-too-long = 文本有 { $characters } 个字符，而此模型最多接受 { $most } 个词元。请缩短文本。
error-token-id = 分词器给“{ $token }”的编号是 { $id }，但模型只有 { $words } 个嵌入。请使用与这些权重一同保存的分词器。
error-tokenizer = 模型的分词器出错：{ $cause }。请用 transformers 重新保存，或换一个模型。
error-text-and-messages = “text”和“messages”只能给出一个。
error-no-messages = 对话中还没有消息。请写一条。
error-messages-setting = “messages”不是由带“role”和“content”的对象组成的 JSON 列表：{ $cause }。请改正或去掉它。
error-chat-too-long = 一段对话最多有 { $messages } 条消息、{ $characters } 个字符。请缩短，或开始新的对话。
error-conversation-too-long = 对话长 { $tokens } 个词元，而此模型最多接受 { $most } 个。请缩短消息，或开始新的对话。
error-no-chat-template = 此模型没有对话模板，无法对话。请给它普通文本，或选择 SmolLM2 这类经过指令微调的模型。
error-chat-template = 模型的对话模板出错：{ $cause }。请修改消息，或换一个模型。
error-chat-template-limit = 模型的对话模板运行过久或输出过多，已被中止。请缩短对话，或换一个模型。

## Images

the-image = 该图像
error-photo-too-large = 图像为 { $size } 像素，而上限是 { $most } 百万像素，且每边不超过 { $side }。请缩小图像。
error-photo-unreadable = 浏览器无法读取图像的像素（{ $cause }）。请缩小图像，或换一个浏览器。
error-camera = 无法使用摄像头（{ $cause }）。请允许本页使用摄像头，或选择一张照片。
error-image-thin = 按此模型的要求缩放后，图像为 { $size } 像素，过于狭长。请裁剪得更接近正方形。
error-image-input = 按此模型的要求缩放后，图像为 { $size } 像素，而像素总数的上限是 { $most }。请裁剪得更接近正方形，或缩小图像。
error-image-tokens = 图像在 { $size } 像素下会产生 { $tokens } 个词元，而此模型最多接受 { $most } 个。请裁剪得更接近正方形，或缩小图像。
error-features-too-many = 此图像在某一层的特征将超过 { $most } 个数的上限。请使用较小的尺寸。
error-processor-setting = preprocessor_config.json 中的“{ $field }”为 { $value }，不支持这一设置。请换一个模型。
error-tile-size = preprocessor_config.json 与 config.json 给出的图像尺寸不一致。请确认两者是否配套。
error-image-token-id = 分词器给 <image> 的编号不是 config.json 指定的 { $id }。请使用与这些权重一起保存的分词器。
error-image-without-question = 图像需要配上一条用户消息。请加上一个问题。
error-image-placeholders = 文本中有 { $count } 个 <image> 词元。有图像时必须是 1 个，没有图像时必须是 0 个。对话模板会自动加上它，所以不要把它写进消息。
error-no-image = 这次运行没有图像，所以视觉编码器没有注意力图。请给出“image”。
error-no-vision-encoder = 此模型不是带视觉编码器的语言模型。请不要使用“vision”这一类型。

## A model's files

error-missing-file = 模型缺少 { $file }。请确认检查点是否完整。
error-no-safetensors = 模型没有 model.safetensors，而 pytorch_model.bin 等 pickle 格式的权重一律不会打开。请用 transformers 的 save_pretrained 重新保存。
error-no-tokenizer = 模型没有 tokenizer.json、vocab.txt 或 vocab.json。请用 transformers 的 save_pretrained 把分词器保存到同一文件夹。
error-tokenizer-class = 没有 tokenizer.json 时，不支持分词器 { $name }。请换一个模型。
error-tokenizer-setting = 分词器的“{ $field }”为 { $value }，不支持这一设置。请换一个模型，或在 Python 中以 output_attentions=True 运行它，再把 attentions 传给 attention_atlas.show。
error-tokenizer-conflict = tokenizer_config.json 中的“{ $field }”与 tokenizer.json 矛盾，{ $name } 不支持这种情况。请用 transformers 加载分词器并重新保存。
error-vocabulary-lacks = 词表中没有 { $token } 词元。请用 transformers 重新保存分词器。
error-cut-off-at = { $file } 不完整：应有 { $expected } 字节，实际只有 { $found } 字节。请重新下载或复制。
error-cut-off = { $file } 不完整。请重新下载或复制。
error-json-not-finite = { $file } 的第 { $line } 行含有 NaN 或无穷大，这是 JSON 不允许的。请改为一个数。
cause-tensor-offsets = { $tensor } 的偏移量与其形状及相邻张量不符
error-not-safetensors = { $file } 不是 safetensors 文件。请用 transformers 的 save_pretrained 重新保存。
error-past-4-gb = { $file } 描述的数据超出了浏览器 4 GB 的寻址范围。请选择小一些的模型，或在 Python 中以 output_attentions=True 运行它，再把 attentions 传给 attention_atlas.show。
error-model-too-large = 此模型需要 { $size } 内存，而上限是 { $most }。请选择小一些的模型，或在 Python 中以 output_attentions=True 运行它，再把 attentions 传给 attention_atlas.show。
error-architecture = 不支持“{ $name }”架构。支持的有 BERT、DistilBERT、RoBERTa、XLM-R、ModernBERT、GPT-2、GPT-NeoX、Llama、Mistral、Qwen 2 与 3、Gemma 3、T5、ViT、DINOv2、DETR、ResNet 和 Idefics3。也可以在 Python 中以 output_attentions=True 运行它，再把 attentions 传给 attention_atlas.show。
error-adapter = 这是一个 PEFT 适配器，只包含对另一个模型权重的改动。请用 peft 加载它，调用 merge_and_unload()，再用 save_pretrained 保存。
error-unmerged-lora = 权重中含有尚未合并的 LoRA 矩阵。请调用 peft 的 merge_and_unload()，再用 save_pretrained 保存。
error-config-missing = config.json 缺少“{ $field }”。请用 transformers 重新保存模型。
error-config-field = config.json 中的“{ $field }”有误：{ $cause }。请改正，或重新保存模型。
error-config-heads = config.json 中的模型维度 { $width } 不能被头数 { $heads } 整除。请改正，或重新保存模型。
error-rope-scaling = config.json 中的 RoPE 设置得出的频率不是有限数。请改正，或重新保存模型。
error-config-setting = config.json 中的“{ $field }”为 { $value }，不支持这一设置。请换一个模型，或在 Python 中以 output_attentions=True 运行它，再把 attentions 传给 attention_atlas.show。
error-missing-tensor = 检查点缺少张量 { $tensor }。请确认 config.json 与权重是否配套。
error-weights-shape = 张量 { $tensor } 的形状为 { $shape }，但按 config.json 应为 { $expected }。请确认两者是否配套。
error-number-format = 张量 { $tensor } 以 { $format } 存储，不支持这一格式。请使用 float32、float16 或 bfloat16 的检查点。
error-weights-not-finite = 张量 { $tensor } 含有 NaN 或无穷大。请重新下载或保存检查点。
error-overflow = 模型在此输入上发生了数值溢出。请确认检查点没有损坏。

## The JavaScript API

error-tensor-type = { $name } 必须是张量，即含有“shape”（整数列表）和“data”（Float32Array）的对象。
error-tensor-axes = { $name } 的形状必须为 [{ $axes }]，且任何轴都不能为空，但实际为 { $shape }。
error-tensor-shape = { $name } 的形状必须为 { $expected } 才能与其他输入匹配，但实际为 { $shape }。
error-tensor-not-finite = { $name } 在索引 { $index } 处含有 NaN 或无穷大。请使用有限的数；要隐藏某个键，请使用掩码。
error-not-finite = { $name } 必须是有限的数。
error-mask-name = “{ $name }”不是掩码。请给出“causal”或一个张量。
error-groups = 查询头数 { $heads } 必须能被键值组数 { $groups } 整除。
error-score-overflow = 分数可能超出 float32 的范围。请按比例缩小 q、k 或偏置。
error-too-many-weights = 权重有 { $shape } 个，超过了 { $most } 个的上限。传入“weights: false”可以只获取输出。
error-sum-overflow = 求和结果可能超出 float32 的范围。请按比例缩小以下任意一项：{ $names }。
error-whole-number = { $name } 必须是不小于 { $least } 的整数。
error-alpha = alpha 必须是不小于 0 的有限数。
error-alpha-model = 只有 ResNet 接受“alpha”，它让注意力来计算其中的卷积。请去掉它，或加载一个 ResNet，例如 microsoft/resnet-50。
error-kernel-even = 卷积核为 { $size } × { $size }，但边长必须是奇数才有中心。请补上一行零和一列零。
error-kernel-too-large = 卷积核为 { $size } × { $size }，而上限是 { $most } × { $most }。请使用小一些的卷积核。
error-kernel-reach = 卷积核跨越 { $reach } 个像素，而填充后的图像只有 { $sides }。请增加填充，或降低膨胀率。
error-image-too-large = 填充后的图像为 { $sides }，而上限是每边 { $most } 像素。请使用小一些的图像。
error-edges-type = edges 必须是 [source, target] 的列表，其中每一项都是非负整数。
error-too-many-edges = 连同自环共有 { $edges } 条边，而上限是 { $most } 条。请使用小一些的图。
error-form-name = “{ $name }”不是可用的计算形式。请给出“parallel”“recurrent”或“chunked”。
error-no-attention = 这个模型是 ResNet，没有可供显示、编辑或保存的注意力层，只能给出预测。要查看图像上的注意力，请选择 ViT、DINOv2 或 DETR 模型。
error-pooled-position = ResNet 先在整幅图像上对特征取平均，再做预测。请去掉“position”。
error-no-such-layer = 没有第 { $layer } 层。请在 0 到 { $last } 之间选择。
error-no-such-prediction = 模型没有编号为 { $id } 的词或类别可供预测。请从它的预测结果中选择。
error-no-such-head = 没有头 { $head }。请在 0 到 { $last } 之间选择。
error-no-such-kv-head = 没有 KV 头 { $head }。此模型的多个查询头共用键和值，因此对“k”和“v”，请在 0 到 { $last } 之间选择。
error-no-such-position = 没有位置 { $position }。请在 0 到 { $last } 之间选择。
error-no-such-site = 没有名为“{ $name }”的钩子点。可选的有：{ $sites }。
error-site-without-heads = 钩子点“{ $site }”不分头。请去掉“head”；如要改变某个头的输出，请编辑“z”。
error-no-such-rule = 没有名为“{ $rule }”的规则。请选择 top-k、window、uniform 或 linear。
error-rule-number = 规则 { $rule } 的 { $name } 至少为 1。
error-too-many-swaps = 此次运行有 { $count } 个替换，最多只能有 { $most } 个。
error-no-loss = 此模型不预测输入的下一个词元，因此没有这种损失。请加载因果语言模型，例如 GPT-2。
error-loss-one-token = 计算损失至少需要两个词元，因为第一个词元无从预测。请加长文本。
error-loss-image = 带图像的运行没有损失，因为模型并未被训练去预测图像的词元。
error-no-logits = 此模型没有能在某个位置给出 logits 的预测头。请加载带语言建模头或分类头的检查点。
error-attribution-model = 直接 logit 归因需要带预测头的前置归一化解码器，如 GPT-2 或 SmolLM2：只有在这类模型中，最后的残差流才是各层输出的简单求和。Logit 透镜和激活修补没有这个要求。
error-patch-other-model = 某项编辑的值来自另一个模型（或同一模型在另一个后端上）的运行结果。请用同一个模型完成两次运行。
error-patch-other-length = 某项编辑的值来自含 { $other } 个词元的运行结果，而本次运行有 { $own } 个。请让两次运行的词元数相同。
error-too-many-run-edits = 共有 { $count } 项编辑，而一次运行最多接受 { $most } 项。省略“head”或“position”，即可用一项编辑覆盖整个钩子点。
error-patches-too-large = 这些编辑要从其他运行结果中取 { $size } 的激活值，而一次运行最多接受 { $most }。请减少要替换的钩子点，或缩短文本。
error-text-only = 此模型只能读取文本。请去掉“image”，或选择 ViT、SmolVLM 等能读取图像的模型。
error-image-only = 此模型只能读取图像。请给出“image”（Blob 或 File），不要给出文本。
error-no-decoder = 此模型只有一组堆叠的层，不是编码器加解码器的结构。请去掉“{ $name }”。
error-classifier-target = 此分类器的解码器读入的就是文本本身。请去掉“target”。
error-no-generation = 此模型不能生成文本。请选择能预测下一个词的模型，如 GPT-2、SmolLM2 或 T5。
error-temperature = 温度必须是不小于 0 的有限数。
error-top-p = Top-p 必须是 0 到 1 之间的数。
error-disposed = 此模型或运行结果已被释放，或者引擎在其创建后重启过。请重新加载或运行。
