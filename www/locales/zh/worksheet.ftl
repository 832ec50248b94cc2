# The worksheet.

## Controls

worksheet-from = 已知条件
worksheet-from-x = X 与投影矩阵
worksheet-heads = 头数
worksheet-causal = 因果掩码
worksheet-digits = 小数位数
worksheet-new = 换一题
worksheet-seed = 种子
worksheet-seed-hint = 请输入整数。相同的种子总是生成同一道题。
worksheet-undo = 恢复我输入的数
worksheet-hiding = 隐藏步骤
worksheet-hide-all = 隐藏全部步骤
worksheet-show-all = 显示全部步骤
worksheet-hide = 隐藏
worksheet-show = 显示
worksheet-given-away = 下一步是显示的，可能会泄露这些数。
worksheet-hide-later = 隐藏后面的步骤
worksheet-toggle = { $action }：{ $step }
worksheet-editing = 编辑矩阵
worksheet-tokens = 词元数
worksheet-dim-x = X 的列数
worksheet-dim-qk = Q 和 K 的列数
worksheet-dim-v = V 的列数
worksheet-labels = 词元名称
worksheet-crop = 只保留前 { $limit } 行和前 { $limit } 列
worksheet-copy = 复制为 LaTeX 或 PyTorch
worksheet-latex = 页面上的每一步，隐藏的元素写成方框。
worksheet-pytorch = 计算注意力权重和输出的脚本。
worksheet-print = 打印
panel-explanations = 各步骤的说明

## What is given

worksheet-given = 已知
worksheet-why-given = 每个词元在三个矩阵中各占一行：查询表示它要找什么，键表示它凭什么被找到，值是它传递出去的信息。
worksheet-why-x = 每个词元在 X 中占一行。在真实模型里，投影矩阵是训练得到的。
worksheet-example-tokens = 那只 猫 坐下
worksheet-origin-example = 数值为手工设定。
worksheet-origin-seed = 数值由种子 { $seed } 随机生成。
worksheet-origin-typed = 数值为手动输入。
worksheet-identity = 未给出 W_O，故取单位矩阵。

## Steps

worksheet-step-qkv = 查询、键和值
worksheet-why-qkv = 三个投影矩阵把每个词元在 X 中的那一行分别变成它的查询、键和值。
worksheet-step-scores = 注意力分数
worksheet-why-scores = 计算每个查询与每个键的点积。两者越匹配，分数越高。
worksheet-why-scores-heads = 每个头各取 Q、K、V 的一半列，分别计算每个查询与每个键的点积。
worksheet-step-scaled = 缩放
worksheet-why-scaled = 维度越高，点积往往越大，所以要除以键的维度的平方根。这里 d = { $dimension }。
worksheet-step-masked = 因果掩码
worksheet-why-masked = 词元不能关注它后面的词元。把这些分数置为 −∞，取指数后即为 0。
worksheet-step-shifted = 平移
worksheet-why-shifted = 这些分数离 0 太远，取指数后难以书写。每行减去该行的最大值，注意力权重保持不变。
worksheet-step-exponentials = 取指数
worksheet-why-exponentials = softmax 的第一步：对每个分数取指数，使其非负，再按行求和。
worksheet-step-weights = 注意力权重
worksheet-why-weights = softmax 的第二步：每行除以该行之和，使每个查询的权重之和为 1。
worksheet-step-output = 输出
worksheet-why-output = 词元之间的信息在这里混合。每个词元的输出是所有值的加权平均，权重就是它在 A 中的那一行。
worksheet-step-concat = 拼接
worksheet-why-concat = 把两个头的输出左右拼接起来。
worksheet-step-projected = 输出投影
worksheet-why-projected = 再乘输出投影矩阵，融合两个头的结果。

worksheet-name-scores = 分数
worksheet-name-scaled = 缩放后的分数
worksheet-name-masked = 掩码后的分数
worksheet-name-shifted = 平移后的分数
worksheet-name-exponentials = 指数
worksheet-name-sums = 行和
worksheet-name-weights = 权重
worksheet-name-output = 输出
worksheet-name-concat = 拼接结果
worksheet-name-projected = 投影后的输出
worksheet-head = 头 { $head }
worksheet-of-head = 头 { $head } 的{ $name }
worksheet-cell = { $name }，行 { $row }，列 { $column }
worksheet-sum = 和

## A cell's arithmetic

worksheet-token = 词元 { $index }
worksheet-means-query = { $token } 的查询的第 { $dimension } 维：
worksheet-means-key = { $token } 的键的第 { $dimension } 维：
worksheet-means-value = { $token } 的值的第 { $dimension } 维：
worksheet-means-score = { $query } 的查询与 { $key } 的键的点积：
worksheet-means-masked = { $key } 在 { $query } 之后：
worksheet-means-weight = { $query } 对 { $key } 的注意力权重：
worksheet-means-output = { $query } 的输出的第 { $dimension } 维：
worksheet-rounded = 用舍入后的数计算得 { $value }，同样算对。本页的中间结果不作舍入。

## Marking

worksheet-fill-in = 请填空，保留 { $digits } 位小数。
worksheet-fill-in-mask = 请填空，保留 { $digits } 位小数。−∞ 请输入 -inf。
worksheet-score = 共 { $count } 空，答对 { $right } 空。
worksheet-all-right = { $count } 空全部正确。
worksheet-revealed = 答案已显示。
worksheet-reveal = 查看答案
worksheet-reveal-cell = 查看此空答案
worksheet-reveal-all = 查看全部答案
worksheet-conceal = 重新隐藏
worksheet-clear = 清空
worksheet-mark-right = 正确
worksheet-mark-follows = 沿用了前面的错误
worksheet-mark-wrong = 错误
worksheet-mark-text = 不是数字

worksheet-hint-wrong = 还不对。选中这个空，看看它由哪些数算出。
worksheet-hint-follows = 方法正确，但用到的前一步答案有误。
worksheet-hint-text = 这不是数字。请输入 0.25、-3、1/3 或 -inf 这样的数。
worksheet-hint-rounding = 很接近了。请四舍五入到 { $digits } 位小数，并检查末位。
worksheet-hint-sign = 请检查正负号。
worksheet-hint-no-scale = 是不是忘了把分数除以 √d？这里 d = { $dimension }。
worksheet-hint-no-root = 是不是除以了 d？应当除以它的平方根 √{ $dimension }。
worksheet-hint-whole-width = 是不是把两个头的列都算上了？d 是单个头的维度，即 { $dimension }。
worksheet-hint-swapped = 是不是把查询和键弄反了？分数矩阵的行对应查询，列对应键。
worksheet-hint-no-transpose = 是不是忘了转置 K？每个分数是 Q 的一行与 K 的一行的点积。
worksheet-hint-elementwise = 是不是做了逐元素相乘？每个分数是 Q 的一整行与 K 的一整行对应相乘再求和。
worksheet-hint-no-mask = 是不是忘了掩码？查询不能关注它后面的键。
worksheet-hint-mask-zero = 是不是用 0 作了掩码？0 的指数是 1，所以被屏蔽的分数必须是 −∞。
worksheet-hint-mask-past = 是不是屏蔽错了方向？掩码屏蔽的是后面的键，即对角线上方的元素。
worksheet-hint-columns = 是不是按列做了 softmax？应当按行计算，使每一行之和为 1。
worksheet-hint-no-exponential = 是不是漏了取指数？softmax 要先对每个分数取指数。
worksheet-hint-shifted = 是不是减去了该行的最大分数？这样得到的权重相同，但这一步要求直接对分数取指数。
worksheet-hint-not-normalised = 是不是忘了除以该行之和？每个查询的权重之和应为 1。
worksheet-hint-transposed-weights = 是不是用了权重矩阵的一列？词元的输出用的是它那一行。
worksheet-hint-keys = 是不是对键做了加权平均？权重应当乘以值矩阵 V。

## Errors. Rows and columns count from 0, as they are labelled.

error-worksheet-missing = { $name } 还没有数值，请输入或粘贴。
error-worksheet-empty = { $name } 的第 { $row } 行第 { $column } 列是空的，请输入一个数。
error-worksheet-text = { $name } 的第 { $row } 行第 { $column } 列是“{ $text }”，不是数字。请输入 2、-0.5 或 1/3 这样的数。
error-worksheet-ragged = { $name } 的第 { $row } 行有 { $length } 个数，而最长的一行有 { $longest } 个。请使各行等长。
error-worksheet-huge = { $name } 的第 { $row } 行第 { $column } 列数值太大，不适合手算。请使用 −1,000,000 到 1,000,000 之间的数。
error-worksheet-size = { $name } 的形状是 { $rows } × { $columns }，而本页最多支持 { $limit } 个词元和 { $limit } 个维度。
worksheet-paste-size = 未粘贴。粘贴后 { $name } 的形状将是 { $rows } × { $columns }，而本页最多支持 { $limit } 个词元和 { $limit } 个维度。
error-worksheet-columns = { $left } 与 { $right } 的列数必须相同，因为每个查询都要与每个键做点积。
error-worksheet-rows = { $left } 与 { $right } 的行数必须相同，因为每个键对应一个值。
error-worksheet-product = { $right } 的行数必须等于 { $left } 的列数。
error-worksheet-heads = { $name } 的列无法平分给两个头。请使用偶数列，或改为一个头。
error-worksheet-causal = 使用因果掩码时，{ $queries } 个查询至少需要同样多的键，而 K 只有 { $keys } 个，第一个查询将没有可关注的键。
