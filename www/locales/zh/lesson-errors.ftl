error-toy-too-large = 此图示最多绘制 { $most } 个节点。请撤销一次编辑，或改用图网络页。
error-too-many-nodes = 文本有 { $count } 个词元，而图示最多绘制 { $most } 个。请缩短文本。
error-lesson-model = 此图示需要仅含编码器或仅含解码器、且没有位置偏置的文本模型，如 BERT 或 GPT-2。请选择这类模型。
error-no-lesson = 没有名为“{ $name }”的课程。请从以下课程中选择：{ $names }。
error-no-figure = 课程“{ $lesson }”的步骤“{ $step }”没有对应的图。请转到其他步骤，或重新加载页面。
error-not-a-picture = { $file } 不是此浏览器能读取的图片。请选择 JPEG、PNG、WebP 或 GIF 图片。
error-too-few-words = 图示至少需要两个词（每个汉字算一个词）。请输入一句话。
error-too-many-words = 句子有 { $count } 个词（每个汉字算一个词），而图示最多绘制 { $most } 个。请缩短句子。
