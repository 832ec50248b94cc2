# The errors of models and the API. Each names its cause and the next step.

## Text

error-empty-text = There is no text to read. Type a word or a sentence.
error-too-long = The text is { $tokens } tokens long, and this model takes at most { $most }. Shorten it.
error-far-too-long = The text is { $characters } characters long, and this model takes at most { $most } tokens. Shorten it.
error-token-id = The tokenizer gives “{ $token }” the id { $id }, but the model has only { $words } embeddings. Use the tokenizer that was saved with these weights.
error-tokenizer = The model’s tokenizer failed: { $cause }. Save it again with transformers, or pick another model.
error-text-and-messages = Give “text” or “messages”, but not both.
error-no-messages = The conversation has no message. Write one.
error-messages-setting = “messages” is not a JSON list of objects with a “role” and a “content”: { $cause }. Correct it, or leave it out.
error-chat-too-long = A conversation may have at most { $messages } messages and { $characters } characters. Shorten it, or start a new one.
error-conversation-too-long = The conversation is { $tokens } tokens long, and this model takes at most { $most }. Shorten the message, or start a new conversation.
error-no-chat-template = This model has no chat template, so it cannot hold a conversation. Give it plain text, or pick an instruction-tuned model such as SmolLM2.
error-chat-template = The model’s chat template failed: { $cause }. Change the messages, or pick another model.
error-chat-template-limit = The model’s chat template ran too long or wrote too much, and was stopped. Shorten the conversation, or pick another model.

## Images

the-image = The image
error-photo-too-large = The image is { $size } pixels, and the limit is { $most } megapixels, with at most { $side } a side. Shrink it.
error-photo-unreadable = The browser could not read the image’s pixels ({ $cause }). Shrink it, or try another browser.
error-camera = The camera could not be used ({ $cause }). Allow it for this page, or pick a photo.
error-image-thin = Resized for this model, the image is { $size } pixels, which is too thin. Crop it nearer to a square.
error-image-input = Resized for this model, the image is { $size } pixels, and the limit is { $most } in all. Crop it nearer to a square, or shrink it.
error-image-tokens = At { $size } pixels the image makes { $tokens } tokens, and this model takes at most { $most }. Crop it nearer to a square, or shrink it.
error-features-too-many = A layer’s features for this image would pass the limit of { $most } numbers. Use the smaller size.
error-processor-setting = In preprocessor_config.json, “{ $field }” is { $value }, which is not supported. Pick another model.
error-tile-size = preprocessor_config.json and config.json give the image different sizes. Check that the two belong together.
error-image-token-id = The tokenizer does not give <image> the id { $id }, which config.json names. Use the tokenizer that was saved with these weights.
error-image-without-question = An image needs a message from the user to go with it. Add a question.
error-image-placeholders = The number of <image> tokens in the text is { $count }. It must be 1 with an image, and 0 without. A chat template adds it for you, so leave it out of a message.
error-no-image = This run has no image, so the vision encoder has no maps. Give “image”.
error-no-vision-encoder = This model has no vision encoder beside a language model. Leave out the kind “vision”.

## A model's files

error-missing-file = The model has no { $file }. Check that the checkpoint is complete.
error-no-safetensors = The model has no model.safetensors, and pickled weights such as pytorch_model.bin are never opened. Save it again with transformers’ save_pretrained.
error-no-tokenizer = The model has no tokenizer.json, vocab.txt or vocab.json. Save its tokenizer beside it with transformers’ save_pretrained.
error-tokenizer-class = The tokenizer { $name } is not supported without a tokenizer.json. Pick another model.
error-tokenizer-setting = The tokenizer’s “{ $field }” is { $value }, which is not supported. Pick another model, or run this one in Python with output_attentions=True, and pass its attentions to attention_atlas.show.
error-tokenizer-conflict = In tokenizer_config.json, “{ $field }” contradicts tokenizer.json, which is not supported for { $name }. Load the tokenizer with transformers, and save it again.
error-vocabulary-lacks = The vocabulary has no { $token } token. Save the tokenizer again with transformers.
error-cut-off-at = { $file } is cut off: it has { $found } of its { $expected } bytes. Download or copy it again.
error-cut-off = { $file } is cut off. Download or copy it again.
error-json-not-finite = { $file } holds NaN or an infinity on line { $line }, which JSON does not allow. Replace it with a number.
cause-tensor-offsets = the offsets of { $tensor } do not fit its shape and its neighbours
error-not-safetensors = { $file } is not a safetensors file. Save it again with transformers’ save_pretrained.
error-past-4-gb = { $file } describes more than the 4 GB that a browser can address. Pick a smaller model, or run it in Python with output_attentions=True, and pass its attentions to attention_atlas.show.
error-model-too-large = The model needs { $size } of memory, and the limit is { $most }. Pick a smaller one, or run it in Python with output_attentions=True, and pass its attentions to attention_atlas.show.
error-architecture = The architecture “{ $name }” is not supported. Pick one of BERT, DistilBERT, RoBERTa, XLM-R, ModernBERT, GPT-2, GPT-NeoX, Llama, Mistral, Qwen 2 and 3, Gemma 3, T5, ViT, DINOv2, DETR, ResNet and Idefics3. Or run it in Python with output_attentions=True, and pass its attentions to attention_atlas.show.
error-adapter = This is a PEFT adapter, which holds only changes to another model’s weights. Load it with peft, call merge_and_unload(), and save the result with save_pretrained.
error-unmerged-lora = The weights hold LoRA matrices that have not been merged. Call peft’s merge_and_unload(), and save the result with save_pretrained.
error-config-missing = config.json has no “{ $field }”. Save the model again with transformers.
error-config-field = In config.json, “{ $field }” is wrong: { $cause }. Correct it, or save the model again.
error-config-heads = In config.json, { $heads } heads do not divide the model dimension { $width }. Correct it, or save the model again.
error-rope-scaling = The RoPE settings in config.json give frequencies that are not finite. Correct them, or save the model again.
error-config-setting = In config.json, “{ $field }” is { $value }, which is not supported. Pick another model, or run this one in Python with output_attentions=True, and pass its attentions to attention_atlas.show.
error-missing-tensor = The checkpoint is missing the tensor { $tensor }. Check that config.json and the weights belong together.
error-weights-shape = The tensor { $tensor } has shape { $shape }, but config.json implies { $expected }. Check that the two belong together.
error-number-format = The tensor { $tensor } is stored as { $format }, which is not supported. Use a float32, float16 or bfloat16 checkpoint.
error-weights-not-finite = The tensor { $tensor } holds NaN or infinite values. Download or save the checkpoint again.
error-overflow = The model’s numbers overflowed on this input. Check that the checkpoint is not damaged.

## The JavaScript API

error-tensor-type = { $name } must be a tensor: an object with “shape”, a list of whole numbers, and “data”, a Float32Array.
error-tensor-axes = { $name } must have shape [{ $axes }], with no empty axis, but it has { $shape }.
error-tensor-shape = { $name } must have shape { $expected } to fit the other inputs, but it has { $shape }.
error-tensor-not-finite = { $name } holds NaN or an infinity at index { $index }. Use finite numbers; to hide a key, use a mask.
error-not-finite = { $name } must be a finite number.
error-mask-name = “{ $name }” is not a mask. Give “causal” or a tensor.
error-groups = The { $groups } key-value groups must divide the { $heads } query heads.
error-score-overflow = The scores could overflow float32. Scale q, k or the bias down.
error-too-many-weights = { $shape } weights are past the limit of { $most }. Pass “weights: false” to get the output alone.
error-sum-overflow = The sums could overflow float32. Scale one of these down: { $names }.
error-whole-number = { $name } must be a whole number, at least { $least }.
error-alpha = alpha must be a finite number, at least 0.
error-alpha-model = Only a ResNet takes “alpha”, which has attention compute its convolutions. Leave it out, or load a ResNet such as microsoft/resnet-50.
error-kernel-even = The kernel is { $size } × { $size }, and its size must be odd so that it has a centre. Add a row and a column of zeros.
error-kernel-too-large = The kernel is { $size } × { $size }, and the limit is { $most } × { $most }. Use a smaller one.
error-kernel-reach = The kernel spans { $reach } pixels, and the padded image is only { $sides }. Add padding, or lower the dilation.
error-image-too-large = With its padding the image is { $sides }, and the limit is { $most } pixels a side. Use a smaller one.
error-edges-type = edges must be a list of [source, target], each a whole number from 0.
error-too-many-edges = There are { $edges } edges with the self-loops, and the limit is { $most }. Use a smaller graph.
error-form-name = “{ $name }” is not a form. Give “parallel”, “recurrent” or “chunked”.
error-no-attention = This model is a ResNet, which has no attention layers to show, edit or save. It gives only predictions. For attention on an image, pick a ViT, DINOv2 or DETR model.
error-pooled-position = A ResNet averages its features over the whole image before it predicts. Leave out “position”.
error-no-such-layer = There is no layer { $layer }. Choose one from 0 to { $last }.
error-no-such-prediction = The model has no word or class { $id } to predict. Choose one of its predictions.
error-no-such-head = There is no head { $head }. Choose one from 0 to { $last }.
error-no-such-kv-head = There is no KV head { $head }. This model’s query heads share their keys and values, so for “k” and “v” choose a head from 0 to { $last }.
error-no-such-position = There is no position { $position }. Choose one from 0 to { $last }.
error-no-such-site = There is no site “{ $name }”. Choose from: { $sites }.
error-site-without-heads = The site “{ $site }” has no heads. Leave out “head”, or edit “z” to change one head’s output.
error-no-such-rule = There is no rule “{ $rule }”. Choose top-k, window, uniform or linear.
error-rule-number = The rule { $rule } needs a { $name } of at least 1.
error-too-many-swaps = This run has { $count } swaps, and the most is { $most }.
error-no-loss = This model does not predict each next token of its input, so it has no loss on it. Load a causal language model, such as GPT-2.
error-loss-one-token = A loss needs at least two tokens, since nothing predicts the first. Add to the text.
error-loss-image = A run with an image has no loss, since the model is not trained to predict the image’s tokens.
error-no-logits = This model has no prediction head that gives logits at a position. Load a checkpoint with a language-modelling or classification head.
error-attribution-model = Direct logit attribution needs a pre-norm decoder with a prediction head, such as GPT-2 or SmolLM2, whose last residual stream is a plain sum of what its layers wrote. The logit lens and patching do not need that.
error-patch-other-model = An edit takes its value from a run of another model, or of the same model on another backend. Make both runs with one model.
error-patch-other-length = An edit takes its value from a run of { $other } tokens, but this run has { $own }. Give both runs the same number of tokens.
error-too-many-run-edits = There are { $count } edits, and a run takes at most { $most }. Leave out “head” or “position” to cover a whole site with one edit.
error-patches-too-large = These edits take { $size } of activations from other runs, and a run takes at most { $most }. Patch fewer sites, or use a shorter text.
error-text-only = This model reads only text. Leave out “image”, or pick a model that reads images, such as ViT or SmolVLM.
error-image-only = This model reads only an image. Give “image”, a Blob or a File, and no text.
error-no-decoder = This model has one stack of layers, and no decoder beside an encoder. Leave out “{ $name }”.
error-classifier-target = This classifier’s decoder reads the text itself. Leave out “target”.
error-no-generation = This model does not generate text. Pick one that predicts the next word, such as GPT-2, SmolLM2 or T5.
error-temperature = The temperature must be a finite number, at least 0.
error-top-p = Top-p must be a number from 0 to 1.
error-disposed = This model or run was disposed of, or the engine has restarted since it was made. Load or run it again.
