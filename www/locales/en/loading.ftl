# The errors of finding a model, and of the device that runs it.

## Finding a model

error-model-id = “{ $id }” is not a model id. Write it as owner/name, for example google-bert/bert-base-uncased.
error-revision = “{ $revision }” is not a revision. Give a branch, a tag or a commit.
error-hub-address = “{ $hub }” is not the address of a hub. It must start with http:// or https://.
error-model-unknown = The hub has no model “{ $id }” at revision { $revision }. Check the spelling.
error-model-closed = The hub refused “{ $id }” (HTTP { $status }): it is misspelt, private or gated. Check the spelling, or download it with your account and open its folder.
error-model-gated = “{ $id }” is gated: the hub gives it only to accounts that have accepted its terms. Download it with your account and open its folder, or run it in Python with output_attentions=True, and pass its attentions to attention_atlas.show.
error-network = Could not reach { $host }. Check the network connection and try again. The built-in model needs no network.
error-stalled = The network connection to { $host } stalled. Try again: what has arrived is kept.
error-hub-busy = { $host } is limiting requests (HTTP 429). Wait a few minutes and try again.
error-hub-forbidden = { $host } refused { $file } (HTTP 403) and gave no reason. That is usually a passing refusal from its CDN, so try again in a few minutes. If it lasts, the network or the server blocks the file.
error-hub-status = { $host } could not send { $file } (HTTP { $status }). Check the network connection, or try again later.
error-transfer-cut = The download of { $file } was cut off. Try again: what has arrived is kept.
error-folder-empty = The folder has no config.json. Pick the folder that save_pretrained wrote.
error-folder-ambiguous = The folder holds several models ({ $folders }). Pick one of them.
error-folder-unreadable = { $file } can no longer be read; it may have moved or changed. Pick the folder again.
error-folder-forgotten = The model “{ $name }” is a folder on your device, which a page cannot open by itself. Pick the folder again.

## Devices

error-no-adapter = This browser offers no WebGPU adapter. Use the CPU backend, which gives the same results.
error-model-changed = “{ $id }” changed on the hub during the download. Try again to read the new version.
error-device-too-small = The model needs { $size } of memory, and this device can spare about { $most }. Pick a smaller one, or run it in Python with output_attentions=True, and pass its attentions to attention_atlas.show.
error-no-room-for-model = The model needs { $size } of memory, and this page has only about { $spare } left. Close a comparison or another model, or pick a smaller one. In code, call dispose() on models and runs that are done with.
error-no-room-for-run = This input needs about { $size } of memory, and this page has only about { $spare } left. Shorten it, or close a comparison or another model. In code, call dispose() on models and runs that are done with.
error-gpu-wrong = The GPU gave wrong numbers in a self-check of the kernel “{ $kernel }”, off by { $difference }. Use the CPU backend, or update the graphics driver.
error-lost = The engine was restarted meanwhile. Try again.
error-gpu-failed = The GPU failed ({ $cause }). Try again, or use the CPU backend.
error-too-many-maps = The maps of { $tokens } tokens would take { $size }, and the explorer holds at most { $most }. Shorten the text.
