# The model page.

## Around the picture

model-loading = 正在加载模型的数值…
model-recorded = 真实 GPT-2 的运行记录，数值已舍入到 16 位。
model-live = { $name } 正在本设备上实时运行。
model-not-live = { $name } 尚未运行。
model-download = 这些数值需要完整的 { $name }。
model-run-live = 实时运行（{ $size }）
model-back-to-recording = 回到运行记录
model-from = 起始词元
about-model-page = { $source }，整个模型，第 { $layer } 层，第 { $head } 头

## The stages

model-stage-tokens = 词元
model-stage-patches = 图像块
model-stage-object-queries = 目标查询
model-stage-backbone = CNN 骨干网络
model-stage-embedding = 嵌入
model-stage-layers = { $count ->
        [0] 没有层
        [1] 第 { $first } 层
       *[other] 第 { $first }–{ $last } 层
    }
model-stage-self-attention = 自注意力
model-stage-cross-attention = 交叉注意力
model-stage-qkv = 查询、键、值
model-stage-scores = 注意力权重，第 { $head } 头
model-stage-weighted-sum = 值的加权和
model-stage-projection = 输出投影
model-stage-mlp = MLP（前馈网络）
model-stage-gated-mlp = 门控 MLP
model-stage-decoder = 解码器
model-stage-connector = 连接器
model-stage-hidden-state = 最终隐藏状态
model-stage-objects = 物体类别
model-stage-output = logits 与概率
model-layer-title = 第 { $layer } 层 · { $module } · { $parameters }
model-parameters = { $count } 个参数
model-no-parameters = 无参数
model-modules = PyTorch 模块

## Notes on the picture

model-window = { $first }–{ $last }，共 { $count } 个
model-note-token-position = 词元 + 位置
model-note-patch-position = 图像块 + 位置
model-note-qkv = 每个词元都生成这三者。
model-note-rope = RoPE 旋转 Q 和 K。
model-note-partial-rope = RoPE 旋转 { $d } 维中的 { $rotated } 维。
model-note-qk-norm = Q、K 先归一化再旋转。
model-note-parallel = 与注意力并行。
model-note-added-positions = Q 和 K 加入位置。
model-note-cross = K 和 V 来自编码器。
model-note-shared-kv = 第 { $first }–{ $last } 头共用 K、V。
model-note-mix = { $attentions ->
        [1] 词元只在这里混合。
       *[other] 词元在这里混合。
    }
model-note-heads = 合并全部 { $heads } 个头
model-other-keys = 其他
model-outside-window = 来自其他词元
model-caption = { $query } 以权重 { $weight } 关注 { $key }，并按这个比例取走 { $value } 的值。
model-caption-ablated = 这个头已被消融。它的加权和被置为零，所以不给词元带来任何东西。
model-caption-no-numbers = 这是模型的结构。参数下载完成后就会显示数值。
model-key-residual = 残差流
model-key-bypass = 本层的输入，送往 MLP
model-key-vector = 向量的前几个维度
model-key-linear = 线性层

## Predictions and sampling

model-output-next = { $token } 之后的词元
model-at-temperature = 温度 { $temperature }
model-output-at = 在 { $token } 处的预测
model-output-others = 其他 { $count } 个
model-output-decoder = 编码器的输出送往解码器 { $layers } 层的交叉注意力。
model-output-connector = 连接器把每 { $patches } 个图像块合并成一个图像词元，交给语言模型。
model-output-mean = 由所有词元的平均值预测
model-output-no-head = 这个模型没有预测头。它的输出是每个词元一个向量。
model-output-awaited = 模型下载完成后就会显示预测。
model-show-decoder = 查看解码器
model-show-language-model = 查看语言模型
model-logit = logit 值
model-probability = 概率
model-tempered = logit ÷ 温度
model-chance = 被采样的概率
model-cut = 截去
model-top-p = Top-p（1：全部）
model-sample = 采样一个词元
model-feed-this = 把这个词元送回输入
model-unrecorded-token = 把“{ $token }”送回输入需要 GPT-2 本身。
model-text-ended = 文本已结束。

## An open stage

model-matrix = 参数矩阵
model-dimension = 维度
model-key = 键
model-position = 位置
model-token = 词元
model-id = 编号
model-tab-query = 查询
model-tab-key = 键
model-tab-value = 值
model-tab-gate = 门控
model-tab-up = 升维
model-tab-down = 降维
model-cell = 一个单元格：{ $token }，维度 { $dimension }
model-score-cell = 一个单元格：{ $query } 的查询与 { $key } 的键
model-head-part = 第 { $head } 头的 { $matrix }
model-strip-row = { $matrix } 中 { $token } 的那一行
model-strip-column = { $matrix } 的第 { $column } 列
model-product-hint = 一行乘一列，得到一个单元格。
model-sampled-weights = W 的图每 { $stride } 行、每 { $stride } 列只画出一个。
model-more-terms = 其余 { $count } 个乘积
model-line-bias = 偏置
model-line-sum = 总和
model-line-rope = 经 RoPE 按位置旋转后
model-line-qk-norm = 经该头的 RMSNorm 和 RoPE 后
model-line-normed = 经 RMSNorm 后
model-line-hidden = { $gated ->
        [0] 经 { $activation } 之后
       *[other] { $activation }(门控) × 升维
    }
model-line-residual = 此前的残差流
model-line-added = 相加之后的残差流
model-line-added-normed = 相加并经 { $norm } 之后
model-line-ablated = 消融之后
model-line-other-keys = 来自未画出的键
model-unrecorded-column = 运行记录只含每个矩阵和每个头的第一列，以及第 { $layer } 层第 { $head } 头的所有列。实时运行即可看到这个和。
model-step-bias = { $scaling } + 位置偏置
model-step-no-mask = 无掩码
model-step-causal-mask = 因果掩码
model-step-window-mask = 窗口（{ $size }）
model-weight-on-others = 未画出的键的权重合计为 { $weight }。
model-all-heads = { $group ->
        [1] 全部 { $heads } 个头同时这样做，每个头有自己的 Q、K 和 V。
       *[other] 全部 { $heads } 个头同时这样做。每 { $group } 个头共用一个 K 和一个 V。
    }
model-embedding-token = 词元嵌入
model-embedding-type = 词元类型嵌入
model-embedding-patch = 图像块嵌入
model-embedding-position = 位置嵌入
model-embedding-result = { $normed ->
        [0] 残差流
       *[other] 残差流（经 LayerNorm）
    }
model-layers-input = 输入
model-layers-norms = 每层之后残差流的范数
model-signs = 粉色为正，青色为负。
model-explain-tokens = 分词器把文本切成 { $count } 个词元，并给出每个词元在 { $vocabulary } 个词元的词表中的编号。模型只看到这些编号。
model-explain-patches = 图像被切成 { $size } × { $size } 像素的图像块。加上类别词元和寄存器词元，共 { $count } 个词元。描边的图像块有自己的通道，点击别的图像块即可跟踪它。
model-explain-vision-patches = 照片被缩放成正方形，再切成 { $count } 个 { $size } × { $size } 像素的图像块，它们就是视觉编码器的词元。描边的图像块有自己的通道，点击别的图像块即可跟踪它。
model-explain-backbone = CNN 把图像变成由 { $count } 个特征向量组成的网格，它们就是词元。描边的有自己的通道，点击别的即可跟踪它。
model-explain-object-queries = 解码器不读文本。它的词元是 { $count } 个目标查询，每个最多找到一个物体。
model-explain-embedding = 每个词元的编号从一张学到的表中取出一行 { $d } 个数，它的位置从另一张表中取出一行。两者之和就是该词元残差流的起点。
model-explain-embedding-rope = 每个词元的编号从一张学到的表中取出一行 { $d } 个数，作为残差流的起点。这里不加位置：改由 RoPE 在每一层旋转查询和键。
model-explain-embedding-bias = 每个词元的编号从一张学到的表中取出一行 { $d } 个数，作为残差流的起点。这里不加位置：改为在注意力分数上按距离加一个学到的偏置。
model-explain-embedding-patches = 一个线性层把每个图像块的像素变成 { $d } 个数，再加上学到的位置嵌入。类别词元的起点是一个学到的向量。
model-explain-embedding-vision = 一个线性层把每个图像块的像素变成 { $d } 个数，再加上学到的位置嵌入。这里没有类别词元。
model-explain-embedding-scale = 这个模型还把每一行乘以 √{ $d }，即 { $scale }。
model-explain-image-tokens = 图像词元的向量来自视觉编码器，而不是这张表。
model-explain-embedding-backbone = CNN 的特征在网格的每一格被投影为 { $d } 个数。位置稍后才加入，加在每层用来生成查询和键的输入上。
model-explain-embedding-object-queries = 每个目标查询的起点都是零。只有它学到的位置嵌入（每层都把它加到查询的输入上）使它有别于其他目标查询。
model-explain-query = 查询是词元要找的东西。X 的每一行对应一个词元，学到的矩阵把每一行变成所有头的查询。每个头取其中 { $d } 列。
model-explain-key = 键是词元被找到的依据。{ $cross ->
        [0] 它与查询来自同一个 X，但用的是另一个学到的矩阵。
       *[other] 在交叉注意力中，这里的 X 是编码器的输出。
    }
model-explain-value = 值是词元交给关注它的词元的内容。{ $cross ->
        [0] 它由第三个学到的矩阵生成。
       *[other] 在交叉注意力中，这里的 X 是编码器的输出。
    }
model-explain-added-positions = 在这个模型里，用于查询和键的 X 加上了位置嵌入，用于值的 X 则没有。
model-explain-qk-norm = 随后每个头的查询和键各经过一次 RMSNorm，以免分数变得过大。
model-explain-partial-rope = RoPE 只旋转每个头 { $d } 维中的前 { $rotated } 维，其余维度不带位置信息。
model-explain-yarn = 为适应更长的文本，YaRN 调低了 RoPE 的低频，并把旋转后的数乘以 { $factor }。
model-explain-parallel = 在这个模型中，MLP 与注意力并行：两者都读取本层的输入，所以 MLP 看不到本层注意力加入的内容。
model-explain-output-norm = 在这个模型中，结果先经过 RMSNorm，再加到残差流上。
model-explain-scores = 查询与键方向一致时，点积就大。{ $causal ->
        [0] 每个查询都能看到所有键。
       *[other] 掩码对每个查询遮住它后面的词元。
    }softmax 把每一行分数变成总和为 1 的权重。
model-explain-window = 查询与键方向一致时，点积就大。这一层使用滑动窗口：{ $causal ->
        [0] 查询只能看到自己和两侧各 { $reach } 个词元。
       *[other] 查询只能看到自己和之前的 { $reach } 个词元。
    }Softmax 把每一行分数变成总和为 1 的权重。
model-explain-weighted-sum = 每个词元的那一行注意力权重决定它从每个值中取多少。只有通过这样的加权和，一个词元的向量才会进入另一个词元的通道。
model-explain-output = Z 由全部 { $heads } 个头的输出拼接而成。一个矩阵把它们合并，结果加到残差流上。
model-explain-up = MLP 单独处理每个词元。它把向量扩展到 { $d } 维，再对每一维应用激活函数 { $activation }。
model-explain-gate = MLP 单独处理每个词元。两个矩阵把向量扩展到 { $d } 维。其中一个结果经过激活函数，再与另一个逐维相乘。
model-explain-down = 最后一个矩阵把向量缩回 { $d } 维，结果加到残差流上。
model-explain-layers = 全部 { $layers } 层结构相同，各有自己的参数。{ $pre ->
        [0] 这个模型是后归一化（post-norm）：每次相加之后都归一化残差流，使其范数保持稳定。
       *[other] 这个模型是前归一化（pre-norm）：注意力和 MLP 读取归一化后的副本，残差流本身只被累加。
    }点击一列即可画出那一层。
model-explain-sampling = 最后一个词元的向量再乘一个矩阵，得到词表中每个词元的 logit。softmax 把 logits 变成概率。采样时，先把 logits 除以温度；top-k 保留最可能的 k 个词元，top-p 再从中保留概率之和达到 p 的最少几个。实心条是被采样的概率，轮廓是模型本身的概率。
model-explain-logits = 预测头读取一条通道最后的向量，为每个可能的答案给出一个 logit，再把 logits 变成概率。
model-explain-objects = 每个目标查询最后的向量给出一个类别和一个边界框。这里是所选查询除“无目标”之外最可能的类别。
model-explain-decoder = 编码器本身不做预测。解码器的每一层都用编码器最后的向量生成键和值，并通过交叉注意力读取它们。
model-explain-connector = 视觉编码器自己不做预测。连接器把每一小片相邻图像块的向量拼接起来，再用一个矩阵投影到语言模型的维度。得到的就是图像词元，它们与文字一起排在提示中。
model-explain-mean = 预测头读取所有词元最终向量的平均值，为每个类别给出一个 logit，再把 logit 变成概率。
model-explain-hidden-state = 这个检查点没有预测头，所以图画到最后一层的向量为止，每个词元一个。具体任务会把它们（经过可能有的最终归一化）送入预测头，或汇聚成一个嵌入。

## The tour

tour = 导览
tour-start = 开始导览
tour-back = 上一步
tour-next = 下一步
tour-finish = 完成
tour-course = 接下来请学习课程。
tour-leave = 退出导览
tour-word-query = 查询
tour-word-key = 键
tour-word-value = 值
tour-lanes-title = 每个词元一条通道
tour-lanes = 这是一个完整的 Transformer，从输入到输出，用的都是它真实的数值。文本被切成词元，也就是词或词的片段。每个词元沿着自己的通道前进，亮起的是 { $query } 的通道。留意通道交叉的地方：那就是注意力。
tour-embedding-title = 词元变成向量
tour-embedding = 嵌入给每个词元一个 { $d_model } 维向量。这个向量就是该词元的残差流（灰线），每一层都从中读取并往里添加。起初它对其他词元一无所知。
tour-qkv-title = 每个词元生成查询、键和值
tour-qkv = 为了从其他词元获取信息，词元生成三个新向量。{ $q }（Q）表示它在找什么；{ $k }（K）表示它凭什么被找到；{ $v }（V）是它交给找到它的词元的内容。
tour-qkv-cross = 在交叉注意力中，键和值来自编码器的词元。
tour-product-title = 三者各是一次矩阵乘法
tour-product = X 的每一行对应一个词元，那个大矩阵是训练学到的。{ $q }的一个单元格，就是 X 的一行与该矩阵的一列逐项相乘再求和。选择别的单元格即可看到它的和。
tour-match-title = 查询与键相比较
tour-match = 每条蓝色的{ $q }线都与橙色的{ $k }线相交。两者越匹配，圆点就越大，它就是注意力权重。
tour-match-example = 在画出的键中，{ $query } 的查询与 { $key } 的键最匹配，权重为 { $weight }。
tour-match-bias = 在这个模型里，按两者距离学到的偏置也起作用。
tour-softmax-title = 从点积到权重
tour-softmax = 匹配程度就是{ $q }与{ $k }的点积。分数通常经过缩放，不可见的键被掩码遮住，softmax 再使每一行之和为 1。全部 { $heads } 个头都这样做，各自找到不同的匹配。
tour-mix-title = 词元在这里混合
tour-mix = 每条绿色的带子把一个{ $v }送进某个词元的通道，粗细就是它的权重。只有注意力会在通道之间传递东西。
tour-mix-example = 这里 { $query } 取走 { $value } 的值的 { $weight }，从而获得了关于它的信息。
tour-mlp-title = 加到残差流上，然后重复
tour-mlp = 输出投影合并 { $heads } 个头的结果，⊕ 把它加到残差流上。随后 MLP 单独处理每个词元，也把结果加上去。这就是一层，这里共有 { $layers } 层。
tour-output-title = 最后一条通道预测下一个词元
tour-output = 最后一个词元的向量给词表中的每个词元一个 logit，softmax 再把它们变成概率。调一调温度，再按“采样一个词元”。新词元加入文本并得到自己的通道，模型再运行一遍。
