#pragma unroll_and_jam(2)
for (i = 0; i < N; i++)
    for (j = 0; j < M; j++) {
        s = 0.0;
        for (k = 0; k < K; k++)
            s += A[i][k] * B[k][j];
        C[i][j] = s;
    }
