"""Trains gensim's skip-gram on sentences from standard input, for bench/embedding.ts."""
import json
import sys
import time

from gensim.models.word2vec import MAX_WORDS_IN_BATCH, Word2Vec

job = json.load(sys.stdin)
# gensim drops the end of a longer sentence, so those are cut into pieces that it reads in full.
sentences = [
    sentence[start : start + MAX_WORDS_IN_BATCH]
    for sentence in job["sentences"]
    for start in range(0, len(sentence), MAX_WORDS_IN_BATCH)
]
seconds = []
for _ in range(job["runs"]):
    model = Word2Vec(vector_size=job["size"], window=job["window"], sg=1, min_count=1, workers=1)
    model.build_vocab(sentences)
    start = time.perf_counter()
    model.train(sentences, total_examples=len(sentences), epochs=5)
    seconds.append(time.perf_counter() - start)

units = model.wv.get_normed_vectors().tolist()
json.dump({"seconds": min(seconds), "vectors": list(zip(model.wv.index_to_key, units))}, sys.stdout)
