## Finding a model

error-model-id = “{ $id }”不是模型 ID。请写成 owner/name 的形式，例如 google-bert/bert-base-uncased。
error-revision = “{ $revision }”不是有效的版本。请给出分支、标签或提交。
error-hub-address = “{ $hub }”不是模型库的地址。地址必须以 http:// 或 https:// 开头。
error-model-unknown = 模型库中没有版本为 { $revision } 的模型“{ $id }”。请检查拼写。
error-model-closed = 模型库拒绝提供“{ $id }”（HTTP { $status }）：可能是拼写有误，或该模型为私有、需要授权。请检查拼写，或用你的账号下载后打开其文件夹。
error-model-gated = “{ $id }”需要授权：模型库只向已接受其条款的账号提供。请用你的账号下载后打开其文件夹，或在 Python 中以 output_attentions=True 运行它，再把 attentions 传给 attention_atlas.show。
error-network = 无法连接到 { $host }。请检查网络连接后重试。内置模型无需联网。
error-stalled = 与 { $host } 的网络连接已停滞。请重试，已下载的部分会保留。
error-hub-busy = { $host } 正在限制请求（HTTP 429）。请过几分钟再试。
error-hub-forbidden = { $host } 拒绝提供 { $file }（HTTP 403），且未说明原因。这通常是其 CDN 的暂时性拒绝，请过几分钟再试。如果一直如此，则是网络或服务器屏蔽了该文件。
error-hub-status = { $host } 未能发送 { $file }（HTTP { $status }）。请检查网络连接，或稍后再试。
error-transfer-cut = { $file } 的下载已中断。请重试，已下载的部分会保留。
error-folder-empty = 文件夹中没有 config.json。请选择 save_pretrained 写出的文件夹。
error-folder-ambiguous = 文件夹中有多个模型（{ $folders }）。请选择其中一个。
error-folder-unreadable = 已无法读取 { $file }，它可能被移动或修改过。请重新选择文件夹。
error-folder-forgotten = 模型“{ $name }”是你设备上的文件夹，网页无法自行打开。请重新选择该文件夹。

## Devices

error-no-adapter = 此浏览器没有可用的 WebGPU 适配器。请使用 CPU 后端，结果相同。
error-model-changed = 下载期间，模型库中的“{ $id }”已被更改。请重试，以读取新版本。
error-device-too-small = 此模型需要 { $size } 内存，而本设备大约只能提供 { $most }。请选择小一些的模型，或在 Python 中以 output_attentions=True 运行它，再把 attentions 传给 attention_atlas.show。
error-no-room-for-model = 此模型需要 { $size } 内存，而本页面大约只剩 { $spare }。请关闭对比或其他模型，或选择小一些的模型。在代码中，请对用完的模型和运行调用 dispose()。
error-no-room-for-run = 此输入大约需要 { $size } 内存，而本页面大约只剩 { $spare }。请缩短输入，或关闭对比或其他模型。在代码中，请对用完的模型和运行调用 dispose()。
error-gpu-wrong = GPU 在内核“{ $kernel }”的自检中算出了错误的结果，偏差为 { $difference }。请使用 CPU 后端，或更新显卡驱动。
error-lost = 引擎在此期间已重新启动。请重试。
error-gpu-failed = GPU 出错（{ $cause }）。请重试，或使用 CPU 后端。
error-too-many-maps = { $tokens } 个词元的注意力图将占用 { $size }，而探索页最多容纳 { $most }。请缩短文本。
