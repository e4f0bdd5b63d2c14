"""SmolVLM2 on a CPU, held to a request's JSON schema as serving engines do it."""

import json
from base64 import b64decode

import cv2
import numpy as np
import torch
from transformers import AutoModelForImageTextToText, AutoTokenizer

SIDE = 512
PICTURE = f"<fake_token_around_image><global-img>{'<image>' * 64}<fake_token_around_image>"
LONGEST_FIELD = 24


def pixels(url):
    picture = cv2.imdecode(np.frombuffer(b64decode(url.partition(",")[2]), np.uint8), cv2.IMREAD_COLOR_RGB)
    return torch.from_numpy(cv2.resize(picture, (SIDE, SIDE))).permute(2, 0, 1) / 127.5 - 1


class SmallModel:
    def __init__(self, name):
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForImageTextToText.from_pretrained(name, dtype=torch.float32).eval()

    def _tokens(self, text):
        return self.tokenizer.encode(text, add_special_tokens=False)

    def _feed(self, tokens, **pictures):
        output = self.model(torch.tensor([tokens]), past_key_values=self._past, use_cache=True, **pictures)
        self._past = output.past_key_values
        return output.logits[0, -1]

    def _free_text(self, scores):
        text = ""
        for _ in range(LONGEST_FIELD):
            piece = self.tokenizer.decode(token := int(scores.argmax()))
            if '"' in piece or "\n" in piece or token in self.tokenizer.all_special_ids:
                break
            text, scores = text + piece, self._feed([token])
        return text

    @torch.inference_mode()
    def answer(self, request):
        system, (*pictures, question) = (message["content"] for message in request["messages"])
        prompt = f"<|im_start|>System: {system}<end_of_utterance>\nUser:{PICTURE * len(pictures)}{question['text']}"
        self._past, reply = None, {}
        shown = torch.stack([pixels(picture["image_url"]["url"]) for picture in pictures])[None]
        self._feed(self._tokens(f"{prompt}<end_of_utterance>\nAssistant:"), pixel_values=shown)
        for name, field in request["response_format"]["json_schema"]["schema"]["properties"].items():
            scores = self._feed(self._tokens(('", "' if reply else ' {"') + f'{name}": "'))
            choices = {choice: scores[self._tokens(choice)[0]] for choice in field.get("enum", [])}
            reply[name] = max(choices, key=choices.get) if choices else self._free_text(scores)
        return json.dumps(reply)
