var[r,e]=[.01,4];export{r as a,e as b};
