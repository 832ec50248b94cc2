# The chat page, and the photo’s part in an answer.

## The conversation

chat-message = Write a message
chat-example = The key is in the blue box, and the map is in the red bag. Where is the key?
chat-send = Send
chat-new = New chat
chat-invitation = Send a message, and the reply appears here. Then press any of its words to shade the text that it attends to.
chat-choose-word = Press a word that names something in it.
chat-ask-about-photo = Ask about a photo instead
chat-download = A reply needs all of { $name }.
chat-writing = { $name } is writing…
chat-cut-off = { $count ->
    [one] Stopped after 1 token.
   *[other] Stopped after { $count } tokens.
  }
chat-continue = Go on
chat-explore = See every head
chat-fold = Fold the template’s tokens
picker-chat-id = The hub id of any model with a chat template
picker-chat-families = Instruction-tuned Llama, Mistral, Qwen, Gemma 3 and Idefics3 checkpoints have chat templates. A folder never leaves your device.
chat-system = System
chat-user = You
chat-assistant = Model
chat-photo = [photo]

## The photo

panel-photo = Photo
chat-answer = Answer
chat-encoder-is = Before the language model reads anything, the vision encoder lets the photo’s { $patches } patches attend to each other. They are then merged into { $tokens } image tokens.
chat-needs-download = The maps appear once the model is downloaded.
answer-photo = The photo, lit where the chosen word attends to it
answer-caption = { $heads }, { $query } gives { $share } of its attention to the photo.
answer-to = The answer to “{ $question }”
answer-looks = Where it looks in the photo
answer-shares = Where its attention goes, by layer
answer-share-photo = photo
answer-share-text = text
answer-share-template = template
